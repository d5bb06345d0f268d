import { expect, it } from 'vitest';
import { openProject } from './harness.js';

it('offers only the reading tools in read-only mode', () => {
  const { extension } = openProject({}, { flags: { permission_mode: 'read-only' } });
  expect(extension.tools().map((tool) => tool.name)).toEqual(['read_file', 'grep', 'glob']);
});

it('attaches a file, which counts as read, and a folder', async () => {
  const p = openProject({ 'src/a.txt': 'one\n' });
  expect(await p.extension.attach('./src/a.txt', p.context)).toEqual({ name: 'src/a.txt', text: '1|one' });
  expect(await p.extension.attach('src/', p.context)).toEqual({ name: 'src', text: 'src/a.txt' });
  expect(await p.write('src/a.txt', 'two\n')).toMatch(/^Changed/);
});

it.each(['shot.PNG', 'someone', '../outside.txt'])('does not attach @%s', async (name) => {
  const p = openProject({ 'shot.PNG': 'x', '../outside.txt': 'x' });
  expect(await p.extension.attach(name, p.context)).toBeUndefined();
});
