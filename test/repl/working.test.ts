import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, say } from '../support/fake-ollama.js';
import { ctrl, KEYS, launch, slowReply, startRepl } from '../support/repl.js';
import { createWorld } from '../support/world.js';

const WAIT_FOR_FILE = 'until [ -e go ]; do sleep 0.05; done';

test('it says what it waits for, shows a running command, and closes with what happened', async () => {
  const { pen, reply } = slowReply();
  const command = `echo early; touch made; ${WAIT_FOR_FILE}; exit 3`;
  const replies = [{ ...reply, ...call('bash', { command }) }, say('It **failed**.')];
  const { repl, world } = await startRepl({ replies, args: ['--yolo'] });
  await repl.send('try it', /Reading [\d,]+ tokens · \ds/);
  pen.end();
  await repl.until(/Running echo early.*\n {2}│ early/);
  world.write({ go: '' });
  await repl.until('Done in');
  expect(repl.screen).toMatch(
    /✗ bash echo early.* · exit 3.*\n {2}│ early\n\nIt failed\.\n\nDone in \S+ · 40 tokens · changed .*made.* · ran 1 command \(1 failed\)/,
  );
  expect(repl.screen).toMatch(/fake\S* · ▰▱+ \d+% of 32k · 50 tok\/s · yolo · .*project$/);
});

test('reasoning is shown only with --show-thinking', async () => {
  const { repl, world } = await startRepl({ replies: [{ thinking: 'Pondering.', text: 'Answer.' }] });
  await repl.send('hi', 'Done in');
  expect(repl.raw).not.toContain('Pondering');
  const shown = launch(world, { args: ['--show-thinking', 'hi'] });
  await shown.until('Done in');
  expect(shown.screen).toContain('› hi\n\n┆ Pondering.\n\nAnswer.');
});

test('Esc closes the connection, and what was queued returns to the draft', async () => {
  const { pen, reply } = slowReply();
  const { repl, world } = await startRepl({ replies: [reply] });
  pen.write('So far');
  await repl.send('talk', 'So far');
  await repl.send('and more', 'queued: and more');
  await repl.press(KEYS.escape, /Interrupted after.*› and more/s);
  await expect.poll(() => world.server.requests[0].closed).toBe(true);
  expect([world.server.requests.length, repl.cursor.line, repl.count('So far')]).toEqual([1, '› and more', 1]);
});

test('typed text reaches the next step, and a typed command waits for the end', async () => {
  const replies = [call('bash', { command: WAIT_FOR_FILE }), say('Noted.')];
  const { repl, world } = await startRepl({ replies, args: ['--yolo'] });
  await repl.send('start', 'Running until');
  await repl.send('use tabs', 'queued: use tabs');
  await repl.send('/think off', 'queued: /think off');
  world.write({ go: '' });
  await repl.until(/› use tabs.*Noted\..*Done in.*Reasoning is off/s);
  expect(world.server.requests).toHaveLength(2);
  expect(JSON.stringify(world.server.requests[1].messages)).toContain('use tabs');
  expect(repl.screen).not.toContain('queued');
});

test('text that no step used becomes the next request', async () => {
  const { pen, reply } = slowReply();
  const { repl, lastSent } = await startRepl({ replies: [reply, say('Second answer.')] });
  pen.write('First answer.');
  await repl.send('one', 'First answer.');
  await repl.send('two', 'queued: two');
  pen.end();
  await repl.until(/Second answer\..*Done in/s);
  expect([lastSent(), repl.count('› two')]).toEqual(['two', 1]);
});

test('a request too long for the window returns to the draft', async () => {
  const { repl, world } = await startRepl({ args: ['--context', '2k'] });
  await repl.press(`\x1b[200~${'many words\n'.repeat(2000)}\x1b[201~`, 'Paste #1');
  await repl.send('', /Failed after.*› \[Paste #1: 2,000 lines\]/s);
  expect(world.server.requests).toEqual([]);
});

test('@ completes and attaches a file, and ! shares the output of a command', async () => {
  const files = { 'src/parser.js': 'the parser\n', 'my notes.txt': 'the notes\n' };
  const { repl, world } = await startRepl({ files });
  await repl.send('!echo $((6 * 7))', /\b42\b/);
  await repl.press('see @pars', '▸ @src/parser.js');
  await repl.press('\t', '› see @src/parser.js');
  await repl.press('@note', '▸ @"my notes.txt"');
  await repl.press('\r', 'parser.js @"my notes.txt"');
  await repl.send('', 'Done in');
  const sent = JSON.stringify(world.server.requests[0].messages.slice(1));
  for (const text of ['42', 'the parser', 'the notes']) expect(sent).toContain(text);
});

test('history outlasts the run, can be searched, and is private', async () => {
  const { repl, world } = await startRepl();
  await repl.send('find the needle', 'Done in');
  await repl.send('/exit', () => true);
  expect(await repl.exited).toBe(0);
  const folder = join(world.home, '.local/state/lcode/history');
  expect(statSync(join(folder, readdirSync(folder)[0])).mode & 0o777).toBe(0o600);
  const next = launch(world);
  await next.until('Describe a task');
  await next.press(KEYS.up, '› /exit');
  await next.press(`${ctrl('r')}need`, /› find the needle\n\nSearch history: need/);
});

test('Ctrl+G edits the draft in $EDITOR, and Shift+Tab cycles the mode', async () => {
  const files = { editor: 'printf "editing> "; read word; printf " %s\\n" "$word" >> "$1"' };
  const { repl } = await startRepl({ files, env: { EDITOR: 'sh editor' } });
  await repl.press('begun', '› begun');
  await repl.press(ctrl('g'), 'editing>');
  await repl.send('ended', '› begun ended');
  for (const mode of ['auto-edit', 'yolo', 'plan', 'ask']) await repl.press(KEYS.shiftTab, ` · ${mode} · `);
  expect(repl.count('› begun')).toBe(1);
});

test("a project's own settings count only once it is trusted, which is asked until then", async () => {
  const world = await createWorld({ files: { '.lcode/config.toml': 'permission_mode = "auto-edit"\n' } });
  for (const [answer, mode] of [
    ['n', 'ask'],
    ['y', 'auto-edit'],
  ]) {
    const repl = launch(world);
    await repl.until('Trust this project');
    await repl.send(answer, ` · ${mode} · `);
    await repl.press('still listening', '› still listening');
    await repl.kill();
  }
  const repl = launch(world);
  await repl.until(' · auto-edit · ');
  expect(repl.text).not.toContain('Trust');
});

test('a session that cannot open ends with the reason', async () => {
  const repl = launch(await createWorld(), { args: ['--model', 'absent'] });
  expect(await repl.exited).toBe(1);
  expect(repl.text).toContain('absent');
  expect(repl.emulator.modes.bracketedPasteMode).toBe(false);
});
