import { expect, it } from 'vitest';
import { openProject } from '../../tools/harness.js';

it("offers only the reading tools in read-only mode, and still runs the user's own command", async () => {
  const { workspace, context } = openProject({}, { flags: { permission_mode: 'read-only' } });
  expect(workspace.tools().map((tool) => tool.name)).toEqual(['read_file', 'grep', 'glob']);
  expect(await workspace.runCommand('echo hi', context)).toMatchObject({ text: 'hi\n[exit 0]', exitCode: 0 });
});

it('attaches a file, which counts as read, and a folder', async () => {
  const p = openProject({ 'src/a.txt': 'one\n' });
  expect(await p.workspace.attach('./src/a.txt', p.context.signal)).toEqual({ name: 'src/a.txt', text: '1|one' });
  expect(await p.workspace.attach('src/', p.context.signal)).toEqual({ name: 'src', text: 'src/a.txt' });
  expect(await p.write('src/a.txt', 'two\n')).toMatch(/^Changed/);
});

it.each(['shot.PNG', 'someone', '../outside.txt', ''])('does not attach @%s', async (name) => {
  const p = openProject({ 'shot.PNG': 'x', '../outside.txt': 'x' });
  expect(await p.workspace.attach(name, p.context.signal)).toBeUndefined();
});

it('prefers the test command of the settings', async () => {
  expect(await openProject({ 'go.mod': '' }, { flags: { test_command: 'just test' } }).workspace.testCommand()).toBe(
    'just test',
  );
});

it('gives a short file for a rewrite only while the model knows all of it', async () => {
  const p = openProject({ 'a.txt': '\uFEFFone\r\ntwo\r\n', 'long.txt': 'line\n'.repeat(401) });
  expect(await p.workspace.readSeen('a.txt')).toBeUndefined();
  for (const name of ['a.txt', 'long.txt']) await p.workspace.attach(name, p.context.signal);
  expect(await p.workspace.readSeen('./a.txt')).toEqual({ name: 'a.txt', text: 'one\ntwo' });
  await p.workspace.runCommand('echo three >> a.txt', p.context);
  for (const name of ['a.txt', 'long.txt', '../outside.txt', '.']) {
    expect(await p.workspace.readSeen(name)).toBeUndefined();
  }
});
