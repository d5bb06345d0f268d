import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { call, say } from '../support/fake-ollama.js';
import { KEYS, slowReply, startRepl } from '../support/repl.js';

const files = { 'a.js': 'let one = 1;\nlet two = 3;\n' };
const edit = call('edit_file', { path: 'a.js', old_string: 'two = 3', new_string: 'two = 2' });
const write = (path) => call('write_file', { path, content: 'new\n' });

test('the diff is numbered, Enter approves nothing, and y approves once', async () => {
  const { repl, world } = await startRepl({ files, replies: [edit, write('b.txt'), say('Fixed.')] });
  await repl.send('fix @a.js', 'y yes');
  expect(repl.screen).toMatch(/Edit a\.js\?.*1 {3}let one = 1;\n.*2 - let two = 3;\n.*2 \+ let two = 2;/s);
  await repl.press('\r', 'y yes');
  // Enter changes nothing to wait for, and two keys that arrive together are taken for a paste.
  await setTimeout(500);
  await repl.press('\t', 'Tell the model why not');
  expect(world.read('a.js')).toBe(files['a.js']);
  await repl.press('\t', 'y yes');
  await repl.press('y', /Create b\.txt\?.*y yes/s);
  await repl.press('n', 'Done in');
  expect([world.read('a.js'), world.exists('b.txt')]).toEqual(['let one = 1;\nlet two = 2;\n', false]);
  expect(repl.screen).toMatch(/✓ edit_file a\.js.*⊘ write_file b\.txt.*changed a\.js/s);
});

test('a allows that kind of action from then on', async () => {
  const { repl, world } = await startRepl({ replies: [write('a.txt'), write('b.txt'), say('Both.')] });
  await repl.send('write', 'a always');
  await repl.press('a', 'Done in');
  expect([world.exists('a.txt'), world.exists('b.txt')]).toEqual([true, true]);
});

test('Tab refuses with a reason, which the model gets', async () => {
  const { repl, world } = await startRepl({ replies: [write('a.txt'), say('Understood.')] });
  await repl.send('write', 'y yes');
  await repl.press('\t', 'Tell the model why not');
  await repl.send('any name but that', 'Done in');
  expect(world.results()[0]).toMatch(/^Error:.*any name but that/s);
  expect(world.exists('a.txt')).toBe(false);
});

test('a command is shown exactly, hidden characters spelled out, and Esc interrupts', async () => {
  const command = 'touch a\u202eb \x1b[8m\rc\ntouch d';
  const { repl, world } = await startRepl({ replies: [call('bash', { command })] });
  await repl.send('run', 'y yes');
  expect(repl.screen).toMatch(/touch a<U\+202E>b <U\+001B>\[8m<U\+000D>c\n┃ {3}touch d/);
  await repl.press(KEYS.escape, 'Interrupted after');
  expect(world.exists('d')).toBe(false);
});

test('typing that runs into a question goes on in the draft, and answers nothing', async () => {
  const { pen, reply } = slowReply();
  const { repl, world } = await startRepl({ replies: [{ ...reply, ...write('a.txt') }, say('Left it.')] });
  await repl.send('write', 'Esc to interrupt');
  await repl.press('y', '› y');
  pen.end();
  let typed = 'y';
  while (!repl.screen.includes('A question waits') || typed.length < 5) {
    typed += 'y';
    repl.type('y');
    await setTimeout(100);
  }
  await repl.until('y yes');
  expect(world.exists('a.txt')).toBe(false);
  await repl.press('n', 'Done in');
  expect(repl.screen.replaceAll('\n  ', '')).toContain(`› ${typed}\n`);
});

test('an approval rings the bell, and an edit that needs none shows its diff', async () => {
  const failing = call('bash', { command: 'echo first; echo last words; exit 3' });
  const { repl } = await startRepl({ files, args: ['--auto-edit'], replies: [edit, failing, say('See __init__.py.')] });
  await repl.send('fix @a.js', 'y yes');
  expect(repl.raw).toContain('\x07');
  await repl.press('y', 'Done in');
  expect(repl.screen).toMatch(/2 \+ let two = 2;.*│ last words.*See __init__\.py\./s);
});

test('a plan is put up for approval, and becomes a checklist', async () => {
  const { repl } = await startRepl({ args: ['--plan'], replies: [say('1. Look.\n2. Leap.'), say('Step 1 done.')] });
  await repl.send('go', 'Carry out this plan?');
  await repl.press('\r', /☑ 1\. Look\.\n☐ 2\. Leap\./);
  expect(repl.screen).toMatch(/\bask\b/);
});
