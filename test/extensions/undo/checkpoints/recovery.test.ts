import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { createProject } from '../../../support/checkpoints.js';

describe('after a kill', () => {
  const killDuring = (w, work) => () => {
    work();
    w.kill();
    throw new Error('killed');
  };

  test('in a write, that write and the calls before it are undone', async () => {
    const w = createProject({ a: '1' });
    const before = w.picture();
    w.model.begin();
    await w.model.run('echo 2 > a');
    const effect = { kind: 'write', realPath: join(w.project, 'new/b') };
    await expect(
      w.model.call(
        effect,
        killDuring(w, () => w.write({ 'new/b': '1', 'new/.lcode-0a1b.tmp': '' })),
      ),
    ).rejects.toThrow('killed');
    await w.undo();
    expect(w.picture()).toEqual(before);
  });

  test('in a command, what it changed can be undone and what may be the user’s is asked about', async () => {
    const w = createProject({ a: '1', u: '1' });
    w.model.begin();
    await expect(
      w.model.run(
        'rm a; make',
        killDuring(w, () => w.sh('rm a')),
      ),
    ).rejects.toThrow('killed');
    w.write({ u: 'mine' });
    expect(await w.undo()).toEqual({ conflicts: ['u'] });
    await w.undo('keep');
    expect([w.read('a'), w.read('u')]).toEqual(['1', 'mine']);
  });

  test('in a command that changed nothing, undo goes on to the request before', async () => {
    const w = createProject();
    await w.request((model) => model.write('a', '1'));
    w.model.begin();
    await expect(
      w.model.run(
        'make',
        killDuring(w, () => {}),
      ),
    ).rejects.toThrow('killed');
    expect(await w.undo()).toMatchObject({ removed: ['a'] });
  });

  test.each([0, 1, 2])('in an undo, at its copy number %i, the next undo finishes and redo works', async (nth) => {
    const w = createProject({ a: '1', b: '2', 'c/d': '3', 'lib/.git/HEAD': '' });
    const before = w.picture();
    await w.request((model) => model.run('echo x > a; rm -r b c; mkdir b; touch b/e c made; mv lib vendor'));
    const after = w.picture();
    const copyTo = w.store.blobs.copyTo.bind(w.store.blobs);
    let copies = 0;
    vi.spyOn(w.store.blobs, 'copyTo').mockImplementation((...args) =>
      copies++ === nth ? expect.unreachable() : copyTo(...args),
    );
    await expect(w.undo()).rejects.toThrow('stopped part-way');
    await w.undo();
    expect(w.picture()).toEqual(before);
    await w.redo();
    expect(w.picture()).toEqual(after);
  });
});

describe('a damaged store', () => {
  test.each([
    ['removed', (w) => rmSync(w.store.options.folder, { recursive: true }), 'nothing to undo'],
    ['without its copies', (w) => rmSync(w.store.blobs.folder, { recursive: true }), 'saved copy of a is missing'],
    ['with spoiled copies', (w) => w.sh(`for f in ${w.store.blobs.folder}/*; do echo > $f; done`), 'or damaged'],
    ['of a newer format', (w) => writeFileSync(w.store.path('format.json'), '{"version":3}'), 'checkpoint format 3'],
  ])('%s is an error, and no file changes', async (_, damage, message) => {
    const w = createProject({ a: '1' });
    await w.request((model) => model.run('echo 2 > a; touch b'));
    damage(w);
    await expect(w.undo()).rejects.toThrow(message);
    expect([w.read('a'), existsSync(join(w.project, 'b'))]).toEqual(['2\n', true]);
  });
});
