import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { TREE_LIMITS } from '../../../../src/extensions/undo/checkpoints/scan.js';
import { createProject, pictureOf } from '../../../support/checkpoints.js';

const limited = (limits) => ({ limits: { ...TREE_LIMITS, ...limits } });

test('a read leaves no trace', async () => {
  const w = createProject({ a: '1' });
  expect(await w.request((model) => model.call({ kind: 'read' }, () => {}))).toEqual([]);
  expect(await w.request((model) => model.run('ls | wc -l'))).toEqual([]);
  expect(existsSync(join(w.root, 'state'))).toBe(false);
});

test("a command's changes are its files, ignored ones too, less lcode's own and what can be rebuilt", async () => {
  const w = createProject({ '.gitignore': '*.o\nout/\ndist/\n', 'd/.gitignore': '!kept.o\n', a: '1', same: '1' });
  const command = `rm a; mkdir -p .lcode out/dist dist __pycache__ e; touch same x.o out/dist/x dist/x __pycache__/x e/f d/kept.o
    touch .lcode/audit.jsonl .lcode/.gitignore .lcode/config.toml`;
  const paths = await w.request((model) => model.run(command));
  expect(paths.sort()).toEqual(['.lcode/config.toml', 'a', 'd/kept.o', 'e/f', 'out/dist/x']);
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
    await model.run('sh -c :');
  });
  expect(put).toHaveBeenCalledTimes(2);
});

test('a store deleted between requests is filled again', async () => {
  const w = createProject({ a: '1' });
  w.sh('sleep 0.05');
  await w.request((model) => model.run('sh -c :'));
  rmSync(join(w.root, 'state'), { recursive: true });
  await w.request((model) => model.run('rm a'));
  await w.undo();
  expect(w.read('a')).toBe('1');
});

const OVERSIZED = {
  '.gitignore': 'data\ndist',
  'data/a': '1',
  'data/b': '2',
  'dist/a': '',
  '.git/HEAD': '',
  big: 'x'.repeat(12),
};

test.each([
  ['a huge file', limited({ fileBytes: 5 }), 'rm big', 'big (too large)'],
  ['the largest file of too many bytes', limited({ totalBytes: 15 }), 'rm big', 'big (too large)'],
  ['the ignored file that is one too many', limited({ ignoredBytes: 1 }), 'rm data/a', 'data/a (too large)'],
  ['a crowded ignored folder', limited({ ignoredEntries: 1 }), 'sleep 0.02; rm data/a', 'data (too many files)'],
  ['build output', {}, 'rm -r dist', 'dist (can be rebuilt)'],
  ['a repository', {}, 'rm -r .git', '.git (a git repository)'],
  ['a huge tree', limited({ entries: 3 }), 'rm big', 'more than 3 files'],
  ['a slow tree', limited({ listingMs: -1 }), 'rm big', 'too long to list'],
  ['the home folder', { noSnapshots: 'home' }, 'rm big', 'what commands change (home)'],
])(
  "a script's change to %s is not covered, which is said at the time and again at undo",
  async (_, options, script, text) => {
    const w = createProject(OVERSIZED, options);
    await w.request((model) => model.write('earlier', '1'));
    await w.request(async (model) => {
      await model.run('./script', () => w.sh(script));
      expect(w.warnings).toEqual([expect.stringContaining(text)]);
    });
    expect(await w.undo()).toMatchObject({ removed: [], uncovered: [expect.stringContaining(text)] });
  },
);

test.each([
  ['a huge file', limited({ fileBytes: 5 }), 'rm big'],
  ['a huge file', limited({ fileBytes: 5 }), 'echo > big'],
  ['a file in a crowded folder', limited({ ignoredEntries: 1 }), 'cd data && rm a'],
  ['a file among build output', {}, 'cp big dist/a'],
  ['a file in an added folder', {}, 'rm ../added/a'],
  ['a file in a huge tree', limited({ entries: 3 }), 'rm big'],
  ['a folder in the home folder', { noSnapshots: 'home' }, 'rm -r data'],
])('%s is copied when a command plainly destroys it', async (_, options, command) => {
  const w = createProject({ ...OVERSIZED, '../added/a': 'mine' }, options);
  const before = w.picture();
  await w.request((model) => model.run(command));
  await w.undo();
  expect([w.picture(), w.read('../added/a'), w.questions]).toEqual([before, 'mine', []]);
});

test.each([
  ['rm big', 'big (too large)'],
  ['gzip big', 'big (too large)'],
  ['cp data/a big', 'big (too large)'],
  ['rm -r data', 'data (too many files)'],
  ['rm -r .git', '.git (a git repository)'],
])('`%s` asks first where no copy can be made, and a no leaves nothing to undo', async (command, loss) => {
  const w = createProject(OVERSIZED, { ...limited({ fileBytes: 5, namedBytes: 5, ignoredEntries: 1 }), refuses: true });
  const before = w.picture();
  await w.request((model) => expect(model.run(command)).rejects.toThrow('refused'));
  expect([w.questions, w.picture()]).toEqual([[expect.stringContaining(loss)], before]);
  await expect(w.undo()).rejects.toThrow('nothing to undo');
});

test('what a script made of a file with no copy is not removed unasked', async () => {
  const w = createProject({ big: 'x'.repeat(200) }, limited({ fileBytes: 100 }));
  await w.request((model) => model.run('./pack', () => w.sh('gzip big')));
  expect(await w.undo()).toEqual({ conflicts: ['big.gz'] });
});

test('a file beyond what is read into memory comes back', async () => {
  const w = createProject({ '.gitignore': 'big' });
  const digest = () => w.sh('cksum < big');
  w.sh('head -c 5000000 /dev/urandom > big');
  const before = digest();
  await w.request((model) => model.run('./script', () => w.sh('head -c 4500000 /dev/urandom > big')));
  const after = digest();
  await w.undo();
  expect(digest()).toBe(before);
  await w.redo();
  expect(digest()).toBe(after);
});

test("in a subfolder, the repository's rules count", async () => {
  const w = createProject({ '../.git/info/exclude': 'target/\n', '../.gitignore': '/project/dist/\n', a: '1' });
  expect(await w.request((model) => model.run('mkdir dist target; cp a dist; cp a target; cp a b'))).toEqual(['b']);
});

test('when the store cannot be written each change asks, and what it changed is still known', async () => {
  const w = createProject({ a: '1' });
  writeFileSync(join(w.root, 'state'), '');
  const paths = await w.request(async (model) => [await model.write('b', '1'), await model.run('rm a')]);
  expect(paths).toEqual([['b'], ['a']]);
  expect(w.questions).toEqual(Array(2).fill(expect.stringContaining('The checkpoint failed')));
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
