import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openSession } from '../support/session.js';
import { openProject } from './harness.js';

test.each([
  ['Gebühren/ä.txt'.normalize('NFD'), 'Gebühren/ä.txt'],
  ['新版api说明.md', '新版 api 说明.md'],
  ['Shot 9.41\u202fPM’s.txt', "Shot 9.41 PM's.txt"],
])('%j is read and written as %j, and gets no twin', async (stored, typed) => {
  const p = openProject({ [stored]: 'old\n' });
  const before = readdirSync(p.project, { recursive: true });
  expect(await p.read(typed)).toContain('old');
  await p.write(typed, 'new\n');
  expect([p.onDisk(stored), readdirSync(p.project, { recursive: true })]).toEqual(['new\n', before]);
});

test('a new file goes into the folder that is there, and none differs from another by letter case alone', async () => {
  const p = openProject({ ['é/a'.normalize('NFD')]: '', 'Docs/a': '' });
  await p.write('é/b', 'x');
  expect(p.onDisk('é/b'.normalize('NFD'))).toBe('x');
  expect(await p.write('docs/b', 'x')).toContain('Write Docs/b');
});

test.each([
  ['é\r\nIn 3\u00a0days by post.\r\n', 'In 3 days by post.', 'In 3 days by air.', 'é\r\nIn 3\u00a0days by air.\r\n'],
  ['Press “Save” twice – now.\n', 'Press "Save" twice - now', 'Hit "Save" once - now', 'Hit “Save” once – now.\n'],
])("an edit of %j keeps the file's own spaces, quotes and dashes", async (before, old, fresh, after) => {
  const p = openProject({ 'a.md': before });
  await p.read('a.md');
  await p.edit('a.md', old, fresh);
  expect(p.onDisk('a.md')).toBe(after);
});

test.each([
  ['看一下@a.bin然后告诉我', ['a.bin']],
  ['比较@文档/计划.bin和@a.bin。', ['文档/计划.bin', 'a.bin']],
  ['mail me@a.bin', []],
])('%j mentions %j', async (text, names) => {
  const { session } = await openSession({ files: { 'a.bin': 'a', '文档/计划.bin': 'b' } });
  expect((await session.attach(text, new AbortController().signal)).map(({ name }) => name)).toEqual(names);
});
