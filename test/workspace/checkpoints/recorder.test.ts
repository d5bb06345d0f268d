import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { TREE_LIMITS } from '../../../src/workspace/checkpoints/tree.js';
import { createProject, pictureOf } from '../../support/checkpoints.js';

const limited = (limits) => ({ limits: { ...TREE_LIMITS, ...limits } });

test('a read leaves no trace', async () => {
  const w = createProject({ a: '1' });
  expect(await w.request((model) => model.call({ kind: 'read' }, () => {}))).toEqual([]);
  expect(await w.request((model) => model.run('ls | wc -l'))).toEqual([]);
  expect(existsSync(join(w.root, 'state'))).toBe(false);
});

test("a command's changes are its files, less lcode's own and what git ignores", async () => {
  const w = createProject({ '.gitignore': '*.o\nout/\n', 'd/.gitignore': '!kept.o\n', a: '1', same: '1' });
  const command = `rm a; mkdir -p .lcode out __pycache__ e; touch same x.o out/x __pycache__/x e/f d/kept.o
    touch .lcode/audit.jsonl .lcode/.gitignore .lcode/config.toml`;
  const paths = await w.request((model) => model.run(command));
  expect(paths.sort()).toEqual(['.lcode/config.toml', 'a', 'd/kept.o', 'e/f']);
  expect(w.warnings).toEqual([]);
});

test('a write of the same bytes is no change', async () => {
  const w = createProject({ a: '1' });
  expect(await w.request((model) => model.write('a', '1'))).toEqual([]);
  await expect(w.undo()).rejects.toThrow('nothing to undo');
});

test("an MCP tool's changes are recorded", async () => {
  const w = createProject({ a: '1' });
  await w.request((model) => model.call({ kind: 'mcp', server: 'fs', tool: 'put' }, () => w.write({ a: '2' })));
  await w.undo();
  expect(w.read('a')).toBe('1');
});

test('a change that keeps the size and date is seen', async () => {
  const w = createProject({ a: '1\n' });
  w.sh('touch -t 202001010000 a; sleep 0.05');
  expect(await w.request((model) => model.run('echo 2 > a; touch -t 202001010000 a'))).toEqual(['a']);
});

test('the first snapshot is taken while the model thinks, and files are not read again', async () => {
  const w = createProject({ a: '1', b: '2' });
  const put = vi.spyOn(w.store.blobs, 'put');
  await w.request(async (model) => {
    expect(put).not.toHaveBeenCalled();
    await expect.poll(() => put.mock.calls.length).toBe(2);
    await model.run('test -e .');
  });
  expect(put).toHaveBeenCalledTimes(2);
});

test('a store deleted between requests is filled again', async () => {
  const w = createProject({ a: '1' });
  w.sh('sleep 0.05');
  await w.request((model) => model.run('test -e .'));
  rmSync(join(w.root, 'state'), { recursive: true });
  await w.request((model) => model.run('rm a'));
  await w.undo();
  expect(w.read('a')).toBe('1');
});

test.each([
  ['a huge file', limited({ fileBytes: 5 }), 'rm big', 'big (too large)'],
  ['the largest file of too many bytes', limited({ totalBytes: 15 }), 'rm big', 'big (too large)'],
  ['an ignored folder', {}, 'rm -r data', 'data (an ignored folder)'],
  ['a file in an ignored folder', {}, 'echo > data/a', 'data/a (inside data/'],
  ['a repository', {}, 'rm -r .git', '.git (a git repository)'],
  ['a huge tree', limited({ entries: 3 }), 'rm big', 'more than 3 files'],
  ['a slow tree', limited({ listingMs: -1 }), 'rm big', 'too long to list'],
  ['the home folder', { noSnapshots: 'home' }, 'rm big', 'what commands change (home)'],
])('that %s is not covered is said at the time, and again at undo', async (_, options, command, text) => {
  const w = createProject({ '.gitignore': 'data', 'data/a': '1', '.git/HEAD': '', big: 'x'.repeat(12) }, options);
  await w.request((model) => model.write('earlier', '1'));
  await w.request(async (model) => {
    await model.run(command);
    expect(w.warnings).toEqual([expect.stringContaining(text)]);
  });
  expect(await w.undo()).toMatchObject({ removed: [], uncovered: [expect.stringContaining(text)] });
});

test('a huge file that was only renamed is not removed', async () => {
  const w = createProject({ big: 'x'.repeat(12) }, limited({ fileBytes: 5 }));
  await w.request((model) => model.run('mv big other'));
  await w.undo('overwrite');
  expect(w.read('other')).toHaveLength(12);
});

test('a store that cannot be written is reported once, and changes are still known', async () => {
  const w = createProject({ a: '1' });
  writeFileSync(join(w.root, 'state'), '');
  const paths = await w.request(async (model) => [await model.write('b', '1'), await model.run('rm a')]);
  expect(paths).toEqual([['b'], ['a']]);
  expect(w.warnings).toEqual([expect.stringContaining('The checkpoint failed')]);
});

test('the store is for the user alone', async () => {
  const w = createProject({ a: '1' });
  await w.request((model) => model.run('echo 2 > a'));
  w.write({ a: 'mine' });
  await w.undo('overwrite');
  const kinds = Object.values(pictureOf(join(w.root, 'state'))).map((text) => text.split(' ', 2).join(' '));
  expect(new Set(kinds)).toEqual(new Set(['folder 700', 'file 600']));
  expect(readdirSync(w.store.path('locks'))).toEqual([]);
});
