// Both fixtures come from one run of lcode 0.1.0 against the scripted server, which ends in a kill during a command.
// Users hold files like them: never edit them, and add new ones for a new format.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectKey } from '../../src/config/trust.js';
import { pictureOf, shell } from '../support/checkpoints.js';
import { createWorld } from '../support/world.js';

const placeOf = (w, kind) => join(w.home, '.local/state/lcode', kind, projectKey(w.project));

test('a session of format 1 continues', async () => {
  const w = await createWorld();
  const log = readFileSync('test/fixtures/session-v1.jsonl', 'utf8');
  const path = join(placeOf(w, 'sessions'), '20261231-5bc5ef2c.jsonl');
  w.write({ [path]: log });
  expect((await w.lcode(['-p', 'Go on', '--resume', '20261231-5bc5ef2c'])).code).toBe(0);
  const turns = w.server.requests[0].messages.map(
    ({ role, content, tool_calls }) => `${role}: ${tool_calls?.[0].function.arguments.command ?? content}`,
  );
  expect(turns.slice(1, 8)).toEqual([
    expect.stringMatching(/^user: .*The greeting was changed to goodbye.*Tidy up$/s),
    'assistant: mkdir bin; mv run.sh bin; ln -s bin/run.sh run',
    'tool: [exit 0]',
    'assistant: Moved the script.',
    expect.stringMatching(/^user: The user undid.*brought back.*Clean up$/s),
    'assistant: rm greet.txt; sleep 2',
    expect.stringMatching(/^tool: Error:/),
  ]);
  expect(turns.at(-1)).toBe('user: Go on');
  expect(w.read(path).slice(0, log.length)).toBe(log);
});

test('checkpoints of format 1 undo', async () => {
  const w = await createWorld();
  cpSync('test/fixtures/checkpoints-v1', placeOf(w, 'checkpoints'), { recursive: true });
  shell(
    w.project,
    'umask 022; mkdir .lcode bin; echo echo run > bin/run.sh; chmod 755 bin/run.sh; ln -s bin/run.sh run',
  );
  const titles = [];
  for (const _ of [1, 2, 3]) titles.push((await w.lcode(['undo'])).stdout.split('"')[1]);
  expect(titles).toEqual(['Clean up', 'Tidy up', 'Change the greeting in @greet.txt']);
  expect(pictureOf(w.project)).toEqual({
    '.lcode': 'folder 755',
    'greet.txt': 'file 644 h\xc3\xa9llo\r\n',
    'run.sh': 'file 755 echo run\n',
  });
});
