import { expect, test } from 'vitest';
import { readInside } from '../../src/workspace/read-inside.js';
import { latin1, openProject } from './harness.js';

const little = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const big = (text) => little(text).swap16();

test.each([little, big])('UTF-16 is read, edited and written as it was saved (%#)', async (encode) => {
  const p = openProject({ 'a.ps1': encode('$name = "Zoë 😀"\r\n$port = 80\r\n'), 'AGENTS.md': encode('Use tabs.') });
  expect(await p.read('a.ps1')).toBe('1|$name = "Zoë 😀"\n2|$port = 80');
  await p.edit('a.ps1', '80', '81 # größer');
  expect(p.onDisk('a.ps1', null)).toEqual(encode('$name = "Zoë 😀"\r\n$port = 81 # größer\r\n'));
  await p.write('a.ps1', 'one\ntwo\n');
  expect(p.onDisk('a.ps1', null)).toEqual(encode('one\r\ntwo\r\n'));
  expect(readInside(p.project, 'AGENTS.md')).toBe('Use tabs.');
});

test('UTF-16 that would not survive a round trip is refused', async () => {
  const p = openProject({ a: little('表\uD800') });
  expect(await p.read('a')).toContain('binary');
});

test.each([
  ['Shift-JIS', '\x95\x5c', '\\'],
  ['Big5', '\xa4\x7c', '|'],
  ['GB18030', '\x81\x30\x81\x30', '0'],
])('a match inside a %s character stays, and the model is told', async (_, character, ascii) => {
  const p = openProject({ a: latin1(`// ${character}\nx${ascii}y\n`) });
  expect(await p.read('a')).toContain('not UTF-8');
  expect(await p.edit('a', ascii, '/', { replace_all: true })).toContain('line 1 may be half of a special character');
  expect(await p.edit('a', ascii, '-')).toMatch(/^Error: a is not UTF-8/);
  expect(p.onDisk('a', 'latin1')).toBe(`// ${character}\nx/y\n`);
});

test('a file that is not UTF-8 is never written whole', async () => {
  const p = openProject({ a: latin1('name=M\xfcller\n') });
  await p.read('a');
  expect(await p.write('a', 'name=Muller\n')).toMatch(/^Error: a is not UTF-8.*edit_file/);
  expect(p.onDisk('a', 'latin1')).toBe('name=M\xfcller\n');
});

test("an edit's diff of one huge line holds the change and little else", async () => {
  const p = openProject({ a: `${'a'.repeat(2_500_000)}port=80${'z'.repeat(2_500_000)}` });
  await p.read('a');
  const { diff } = (await p.prepare('edit_file', { path: 'a', old_string: 'port=80', new_string: 'port=443' })).effect;
  expect(diff).toMatch(/^-a+\[… [\d,]+ characters …\]a+port=80z+\[.*\n.*\n?\+a.*aport=443z/m);
  expect(diff.length).toBeLessThan(2000);
});
