import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { TREE_LIMITS } from '../../../../src/extensions/undo/checkpoints/scan.js';
import { createProject } from '../../../support/checkpoints.js';

describe('a database and its journals', () => {
  const database = (pages) => `SQLite format 3\0${pages}`;

  test.each([
    ['a journal has appeared since', { db: database(2) }, { 'db-wal': 'frames' }, ['db', 'db-wal']],
    ['the database has changed since', { 'db-wal': 'frames' }, { db: database(2) }, ['db', 'db-wal']],
  ])('stay together when %s', async (_, byModel, since, conflicts) => {
    const w = createProject({ db: database(1), a: '1' });
    await w.request((model) => model.run('./migrate', () => w.write({ ...byModel, a: '2' })));
    w.write(since);
    expect(await w.undo()).toEqual({ conflicts });
    expect(await w.undo('keep')).toMatchObject({ written: ['a'], kept: conflicts });
    await w.undo('overwrite');
    expect([w.read('db'), w.exists('db-wal')]).toEqual([database(1), false]);
  });

  test.each([
    ['changed', { db: database(22222), 'db-wal': 'new' }],
    ['did not change', { 'db-wal': 'new' }],
  ])('are left as they are when the database has no copy and %s', async (_, byModel) => {
    const w = createProject({ db: database(11111), 'db-wal': 'old' }, { limits: { ...TREE_LIMITS, fileBytes: 10 } });
    await w.request((model) => model.run('./migrate', () => w.write(byModel)));
    expect(await w.undo('overwrite')).toMatchObject({ written: [], uncovered: ['db (too large)'] });
    expect(w.read('db-wal')).toBe('new');
  });
});

describe('hard links', () => {
  test.each([
    ['a file tool', (model) => model.write('a', 'two')],
    ...['echo two > a', 'sed -i s/one/two/ a', 'rm b', 'mv a c', 'echo two > a; rm b', 'rm a b'].map((command) => [
      command,
      (model) => model.run(command),
    ]),
  ])('are one file again after %s', async (_, work) => {
    const w = createProject({ a: 'one' });
    w.sh('ln a b');
    await w.request(work);
    await w.undo();
    const [a, b] = ['a', 'b'].map((name) => statSync(join(w.project, name)).ino);
    expect([w.read('a'), w.read('b'), a]).toEqual(['one', 'one', b]);
  });

  test('that the model made do not carry the undo into another file', async () => {
    const w = createProject({ a: 'one', b: 'two' });
    await w.request((model) => model.run('ln -f b a'));
    await w.undo();
    expect([w.read('a'), w.read('b')]).toEqual(['one', 'two']);
  });
});

describe('a repository', () => {
  async function afterMove() {
    const w = createProject({ 'lib/.git/HEAD': '', 'lib/a': '1', 'lib/b': '1', c: '1' });
    await w.request((model) => model.run('mv lib vendor; echo 2 > c'));
    return w;
  }

  test('that was moved stays whole where the user has worked in it since', async () => {
    const w = await afterMove();
    w.write({ 'vendor/a': 'mine' });
    await w.undo('keep');
    expect([w.sh('ls -A vendor'), w.exists('lib'), w.read('c')]).toEqual(['.git\na\nb\n', false, '1']);
  });

  test('that has been moved again is reported, and not rebuilt without its history', async () => {
    const w = await afterMove();
    w.sh('mv vendor elsewhere');
    expect(await w.undo()).toMatchObject({ written: ['c'], uncovered: [expect.stringContaining('lib/.git')] });
    expect(w.exists('lib')).toBe(false);
  });

  test('that the model cloned keeps its files', async () => {
    const w = createProject();
    w.sh('git init -q ../origin; cd ../origin; echo 1 > a; git add a; git commit -qm 1');
    await w.request((model) => model.run('git clone -q ../origin clone; touch b'));
    expect(await w.undo()).toMatchObject({ removed: ['b'], uncovered: ['clone (a new git repository)'] });
    expect(w.sh('git -C clone status --short')).toBe('');
  });
});

describe("git's index", () => {
  function repository() {
    const w = createProject({ a: '1\n', 'd/é b': '2\n', mine: '1\n' });
    w.sh('git init -q; git add -A; git commit -qm first; echo 2 > mine; git add mine');
    return { ...w, status: () => w.sh('git status --short') };
  }

  test.each([
    'git mv a z',
    'git mv d e',
    'git rm -q a',
    'echo 3 > a; touch new; git add a new',
    'cd d && git mv ../a .',
  ])('follows the files after %s', async (command) => {
    const w = repository();
    await w.request((model) => model.run(command));
    const after = w.status();
    await w.undo();
    expect(w.status()).toBe('M  mine\n');
    await w.redo();
    expect(w.status()).toBe(after);
  });

  test('keeps what has been committed since', async () => {
    const w = repository();
    await w.request((model) => model.run('git mv a z'));
    w.sh('git commit -qm second');
    await w.undo();
    expect(w.status()).toBe(' D z\n?? a\n');
  });

  test('that is locked is reported', async () => {
    const w = repository();
    await w.request((model) => model.run('git mv a z'));
    w.write({ '.git/index.lock': '' });
    expect(await w.undo()).toMatchObject({ written: ['a'], uncovered: [expect.stringContaining("git's index")] });
  });
});
