import { expect, test } from 'vitest';
import { call, say } from '../support/fake-ollama.js';
import { KEYS, launch, startRepl } from '../support/repl.js';

const everythingSent = (world) => JSON.stringify(world.server.requests.at(-1).messages);

test('/ completes, /help lists every command, and a wrong name or a path is no command', async () => {
  const { repl, lastSent } = await startRepl({ rows: 50 });
  await repl.press('/he', '▸ /help');
  await repl.press('\r', 'Ctrl+D');
  const names = 'help clear compact context model think permissions init diff undo redo resume exit'.split(' ');
  for (const name of names) expect(repl.text).toContain(`\n  /${name} `);
  await repl.send('/nonsense', 'There is no command /nonsense');
  await repl.send('/etc/hosts looks odd', 'Done in');
  expect(lastSent()).toBe('/etc/hosts looks odd');
});

test('/clear forgets, and --resume picks the conversation up again', async () => {
  const { repl, world } = await startRepl({ replies: [say('First.'), say('Second.')] });
  await repl.send('remember apples', 'Done in');
  await repl.send('/clear', 'New conversation');
  await repl.send('hello', /Second\..*Done in/s);
  expect(everythingSent(world)).not.toContain('apples');
  await repl.send('/exit', () => true);
  await repl.exited;
  const next = launch(world, { args: ['--resume'] });
  await next.until('remember apples');
  await next.press('apples', 'Filter: apples');
  await next.press('\r', /Resumed.*› remember apples.*First\./s);
});

test('/compact sends its focus, and says what it saved', async () => {
  const { repl, world } = await startRepl({ replies: [say('A long answer. '.repeat(300)), say('Short summary.')] });
  await repl.send('explain', 'Done in');
  await repl.send('/compact the parser', /Compacted from [\d,]+ tokens to/);
  expect(everythingSent(world)).toContain('the parser');
});

test('/context draws the window and sets its size, and /think switches reasoning', async () => {
  const { repl, world } = await startRepl();
  await repl.until(/[1-9]% of/);
  await repl.send('/context', /tokens of 32k.*█.*· free +[\d,]+ +\d+%/s);
  await repl.send('/context lots', 'context must be a number of tokens');
  await repl.send('/context 8K', /% of 8k/);
  await repl.send('/think', 'Reasoning is off');
  await repl.send('hi', 'Done in');
  expect(world.server.requests[0]).toMatchObject({ think: false, options: { num_ctx: 8192 } });
});

test('/model offers what is installed, and keeps the model when another cannot be had', async () => {
  const { repl, world } = await startRepl();
  await repl.send('/model', /Which model\?.*▸ fake \(in use\) +\S/s);
  await repl.press(KEYS.escape, 'Describe a task');
  await repl.send('/model absent', /✗ .*absent/);
  await repl.send('/model fake:other', 'now uses fake:other');
  await repl.send('hi', 'Done in');
  expect(world.server.requests[0].model).toBe('fake:other');
});

test('/permissions sets the mode, /init has AGENTS.md written, and /diff shows it', async () => {
  const replies = [call('write_file', { path: 'AGENTS.md', content: 'Run make.\n' }), say('Written.')];
  const { repl, world } = await startRepl({ replies });
  await repl.send('/permissions', 'The mode is ask');
  await repl.press(KEYS.down, '▸ auto-edit');
  await repl.press('\r', ' · auto-edit · ');
  await repl.send('/init', 'changed AGENTS.md');
  expect(world.server.requests[0].messages.at(-1).content).toContain('Write AGENTS.md');
  await repl.send('/diff', 'AGENTS.md\n1 + Run make.');
});

test('a read-only session stays read-only', async () => {
  const { repl } = await startRepl({ args: ['--read-only'] });
  await repl.press(KEYS.shiftTab, 'Read-only lasts');
  await repl.send('/permissions yolo', 'Start lcode again');
  await repl.send('/init', 'this session is read-only');
  expect(repl.screen).toContain(' · read-only · ');
});
