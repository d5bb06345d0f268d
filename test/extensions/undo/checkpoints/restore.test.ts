import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { createProject, pictureOf } from '../../../support/checkpoints.js';

describe('undo gives back exactly what was there, and redo what the model left', () => {
  test.each([
    ['bytes', String.raw`printf 'caf\xe9\r\n\0' > a; echo '* text=auto' > .gitattributes`, 'echo x > a'],
    ['modes', 'touch a b; mkdir d; chmod 4751 a; chmod 400 b; chmod 2750 d', 'chmod 644 a; rm -f b; chmod 777 d'],
    ['links', 'echo 1 > a; ln -s a l; ln -s nowhere m', 'rm l; ln -sf a m; ln -s /etc n'],
    ['a file that became a link', 'echo 1 > a; echo 2 > b', 'ln -sf b a'],
    ['a file that became a folder', 'echo 1 > a', 'rm a; mkdir -p a/b; echo 2 > a/b/c'],
    ['a folder that became a file', 'mkdir -p a/b a/empty; echo 1 > a/b/c', 'rm -r a; echo 2 > a'],
    ['a folder that became a link', 'mkdir a b; echo 1 > a/f; echo 2 > b/f', 'rm -r a; ln -s b a'],
    ['a moved folder', 'mkdir -p a/b; echo 1 > a/b/c', 'mv a z'],
    ['a read-only folder', 'mkdir a; echo 1 > a/f; chmod 555 a', 'chmod 755 a; rm a/f'],
    [
      'odd names',
      String.raw`touch -- -rf $'a\nb' $'\xff\xe9' ... 'é *' '\x' __proto_`,
      String.raw`rm -- * ...; ln -s $'\xfe' $'\xfd'`,
    ],
    ['an ignored file', 'echo .env > .gitignore; echo KEY=1 > .env', 'echo > .env'],
    ['a .gitignore that does not compile', "echo '[z-a]' > .gitignore; mkdir d; echo 1 > d/a", 'rm d/a'],
    ['a folder that the command ignores', 'mkdir src; echo 1 > src/a', 'echo src > .gitignore; echo 2 > src/a'],
    [
      'an ignored folder',
      'echo up/ > .gitignore; mkdir -p up/build; echo 1 > up/build/a',
      "sh -c 'find up -type f | xargs rm'",
    ],
    ['a moved repository', 'git init -q lib; echo 1 > lib/a', 'mv lib vendor'],
    ['a repository moved twice', 'git init -q lib; echo 1 > lib/a', 'mkdir x; mv lib x/y; mv x z; mkdir lib'],
    ['a moved package with its dependencies', 'mkdir -p p/node_modules; echo 1 | tee p/a p/node_modules/b', 'mv p q'],
    ['a nested repository', 'git init -q sub; echo 1 > sub/a', 'echo 2 > sub/a'],
    ['discarded work', 'git init -q; echo 1 > a; git add a; git commit -qm 1; echo mine > a', 'git show HEAD:a > a'],
  ])('%s', async (_, setup, command) => {
    const w = createProject();
    w.sh(setup);
    w.pass(100);
    const before = w.picture();
    await w.request((model) => model.run(command));
    const after = w.picture();
    expect(after).not.toEqual(before);
    await w.undo();
    expect(w.picture()).toEqual(before);
    await w.redo();
    expect(w.picture()).toEqual(after);
    expect(w.warnings).toEqual([]);
  });

  test('a folder that was closed to its owner', async () => {
    const w = createProject({ 'd/b': '2' });
    const before = w.picture();
    await w.request((model) => model.run('chmod 000 d'));
    await w.undo();
    expect(w.picture()).toEqual(before);
  });

  test('a file tool in an ignored folder, a new folder and outside the project', async () => {
    const w = createProject({ '.gitignore': 'data/\n', 'data/a': '1', '../other/b': '1' });
    const before = w.picture();
    await w.request(async (model) => {
      for (const path of ['data/a', 'new/deep/c', '../other/b']) expect(await model.write(path, '2')).toEqual([path]);
    });
    await w.undo();
    expect(w.picture()).toEqual(before);
    expect(w.read('../other/b')).toBe('1');
  });
});

describe("the user's work", () => {
  test('one conflict stops the whole undo', async () => {
    const w = createProject({ a: '1', b: '1' });
    await w.request(async (model) => [await model.write('a', '2'), await model.write('b', '2')]);
    w.write({ b: 'mine' });
    expect(await w.undo()).toEqual({ conflicts: ['b'] });
    expect([w.read('a'), w.read('b')]).toEqual(['2', 'mine']);
    expect(await w.undo('keep')).toMatchObject({ written: ['a'], kept: ['b'] });
    expect([w.read('a'), w.read('b')]).toEqual(['1', 'mine']);
  });

  test('what a yes overwrites is saved as a plain file, and comes back with redo', async () => {
    const w = createProject({ 'd/a': '1' });
    await w.request((model) => model.write('d/a', '2'));
    w.write({ 'd/a': 'mine' });
    const { backup } = await w.undo('overwrite');
    expect([w.read('d/a'), readFileSync(join(backup, 'd/a'), 'utf8')]).toEqual(['1', 'mine']);
    await w.redo();
    expect(w.read('d/a')).toBe('mine');
    expect(await w.undo()).toEqual({ conflicts: ['d/a'] });
  });

  test('a yes does not cover a file saved while the question was open', async () => {
    const w = createProject({ a: '1', b: '1' });
    await w.request((model) => model.run('echo 2 | tee a b'));
    w.write({ a: 'mine' });
    const ask = vi.fn().mockImplementationOnce(() => {
      w.write({ b: 'mine too' });
      return 'overwrite';
    });
    await w.undo(ask);
    expect(ask.mock.calls.map(([conflicts]) => conflicts.length)).toEqual([1, 2]);
    expect([w.read('a'), w.read('b')]).toEqual(['mine', 'mine too']);
  });

  test('an edit between two calls survives, and is a conflict only in a file that both changed', async () => {
    const w = createProject({ a: '1', u: '1' });
    await w.request(async (model) => {
      await model.run('echo 2 > a');
      w.write({ a: 'mine', u: 'mine' });
      await model.run('echo 3 >> a; touch made');
    });
    expect(await w.undo()).toEqual({ conflicts: ['a'] });
    await w.undo('keep');
    expect(Object.keys(w.picture())).toEqual(['a', 'u']);
    expect([w.read('a'), w.read('u')]).toEqual(['mine3\n', 'mine']);
  });

  test('during a long command, only what it plainly writes is taken for its work', async () => {
    const w = createProject({ '.gitignore': '*.log\n', 'a.py': '1', 'test_a.py': '1', 'dev.log': '1' });
    await w.request((model) =>
      model.run('sed -i s/1/2/ a.py && pytest test_a.py > "out 1.txt"', async () => {
        w.write({ 'a.py': '2', 'out 1.txt': '', 'test_a.py': 'mine', 'dev.log': '12' });
        w.pass(2000);
      }),
    );
    expect((await w.undo()).conflicts).toEqual(['dev.log', 'test_a.py']);
    expect(await w.undo('keep')).toMatchObject({ written: ['a.py'], removed: ['out 1.txt'] });
    expect(w.read('test_a.py')).toBe('mine');
  });

  test('a file saved during a brief command that plainly writes elsewhere is not taken for its work', async () => {
    const w = createProject({ u: '1' });
    await w.request(async (model) => {
      await model.run('sleep 0.2', () => w.write({ v: 'mine' }));
      await model.run('touch a; sleep 0.2', () => w.write({ a: '', u: 'mine' }));
    });
    expect(await w.undo()).toEqual({ conflicts: ['u'] });
  });

  test('an ignored log that has grown since is left alone without a question', async () => {
    const w = createProject({ '.gitignore': '*.log\n', a: '1' });
    await w.request((model) => model.run('echo 2 | tee a dev.log'));
    w.write({ 'dev.log': 'more' });
    expect(await w.undo()).toMatchObject({ written: ['a'], kept: ['dev.log'] });
  });

  test.each([
    ['cp helper.js src/', 'src/index.js'],
    ['cp helper.js src/', 'src/helper.js'],
    ['cp -r src copy', 'copy/new.js'],
    ['mv helper.js src', 'src/index.js'],
    ['mkdir -p src', 'src/new.js'],
    ['touch index.js', 'src/index.js'],
    ['touch src/index.js', 'src/index.js'],
    ['rm -r src', 'src/index.js'],
    ['sed -i s/1/2/ src/index.js', 'src/index.js'],
  ])('a save during the tests that follow `%s` stays: %s', async (start, saved) => {
    const w = createProject({ 'helper.js': 'h', 'src/index.js': '1' });
    await w.request((model) =>
      model.run(`${start} && sh test.sh`, () => {
        w.sh(start);
        w.pass(1500);
        w.write({ [saved]: 'mine' });
      }),
    );
    expect(await w.undo()).toEqual({ conflicts: [saved] });
    await w.undo('keep');
    expect(w.read(saved)).toBe('mine');
  });

  test('a save between the plan and the write stops the undo', async () => {
    const w = createProject({ a: '1', b: '1' });
    await w.request((model) => model.run('echo 2 | tee a b'));
    vi.spyOn(w.store.blobs, 'isSound').mockImplementation(async () => w.write({ b: 'mine' }) ?? true);
    await expect(w.undo()).rejects.toThrow('b has just changed');
    expect(w.read('b')).toBe('mine');
  });

  test('a folder that the model made stays while it holds a file of the user', async () => {
    const w = createProject();
    await w.request((model) => model.write('new/a', '1'));
    w.write({ 'new/mine': '1' });
    await w.undo();
    expect(Object.keys(w.picture())).toEqual(['new', 'new/mine']);
  });

  test('a file of the user comes back into a folder that the model made', async () => {
    const w = createProject();
    await w.request(async (model) => {
      await model.run('mkdir new');
      w.write({ 'new/mine': '1' });
      await model.run('rm new/mine');
    });
    await w.undo();
    expect(w.read('new/mine')).toBe('1');
  });

  test('nothing is written or removed through a folder that is now a link', async () => {
    const w = createProject({ 'd/a': '1', '../elsewhere/a': '2', '../elsewhere/b': '2' });
    await w.request(async (model) => [await model.write('d/a', '2'), await model.write('d/b', '2')]);
    w.sh('rm -r d; ln -s ../elsewhere d');
    const elsewhere = pictureOf(join(w.root, 'elsewhere'));
    expect((await w.undo()).conflicts).toContain('d');
    await w.undo('overwrite');
    expect(pictureOf(join(w.root, 'elsewhere'))).toEqual(elsewhere);
    expect(w.read('d/a')).toBe('1');
  });

  test('a folder of the user is never deleted to make room', async () => {
    const w = createProject({ a: '1', b: '1' });
    await w.request((model) => model.run('rm a b'));
    w.write({ 'b/mine': '1' });
    await expect(w.undo('overwrite')).rejects.toThrow('other files are in the way of b');
    expect(Object.keys(w.picture())).toEqual(['b', 'b/mine']);
  });

  test('a file that the model moved in from an uncovered place is not removed unasked', async () => {
    const w = createProject({ '../only-copy': 'precious' });
    w.pass(100);
    await w.request((model) => model.run('mv ../only-copy .'));
    expect(await w.undo()).toEqual({ conflicts: ['only-copy'] });
  });

  test('repositories are not touched, and one with no commit spoils no snapshot', async () => {
    const w = createProject({ 'a.txt': '1', 'u.txt': '1' });
    w.sh('git init -q; git add -A; git commit -qm first');
    await w.request((model) => model.run('sh -c :'));
    w.sh('git init -q sub; echo mine > u.txt');
    const before = w.picture();
    await w.request((model) => model.run('echo 2 > a.txt'));
    await w.undo();
    expect(w.picture()).toEqual(before);
  });

  test('ignored files stay when the model drops their rule', async () => {
    const w = createProject({ '.gitignore': 'data/\n', 'data/big.csv': '1' });
    const before = w.picture();
    expect(await w.request((model) => model.run('rm .gitignore'))).toEqual(['.gitignore']);
    await w.undo();
    expect(w.picture()).toEqual(before);
  });
});

describe('an undo that left something out', () => {
  async function afterSetupScript(name = '.env') {
    const w = createProject({ '.gitignore': name, [name]: 'real' });
    await w.request((model) => model.write('feature', '1'));
    await w.request((model) =>
      model.run('touch made; sh setup.sh', () => {
        w.write({ made: '', [name]: 'sample' });
        w.pass(2000);
      }),
    );
    expect(await w.undo()).toMatchObject({ removed: ['made'], kept: [name] });
    return w;
  }

  test('is asked about by the next, completed by a yes, and redone as one', async () => {
    const w = await afterSetupScript();
    expect(await w.undo()).toEqual({ conflicts: ['.env'] });
    w.write({ made: 'mine' });
    expect(await w.undo('overwrite')).toMatchObject({ written: ['.env'], removed: [], kept: [] });
    expect([w.read('.env'), w.read('made'), w.exists('feature')]).toEqual(['real', 'mine', true]);
    w.sh('rm made');
    await w.redo();
    expect([w.read('.env'), w.exists('made')]).toEqual(['sample', true]);
    await expect(w.redo()).rejects.toThrow('nothing to redo');
  });

  test('is passed over once the user has kept it, or if it is only a log', async () => {
    const [w, logged] = [await afterSetupScript(), await afterSetupScript('dev.log')];
    await w.undo('keep');
    for (const one of [w, logged]) expect(await one.undo()).toMatchObject({ removed: ['feature'] });
  });

  test('is not what a yes to a later question overwrites', async () => {
    const w = await afterSetupScript();
    await w.undo('keep');
    w.write({ feature: 'mine' });
    expect(await w.undo()).toEqual({ conflicts: ['feature'] });
    await w.undo('overwrite');
    expect([w.read('.env'), w.exists('feature')]).toEqual(['sample', false]);
  });
});

describe('the order of steps', () => {
  test('undo steps back past requests that changed nothing, and redo returns in order', async () => {
    const w = createProject({ a: '0' });
    for (const text of ['1', '2']) await w.request((model) => model.write('a', text));
    await w.request((model) => model.run('sh -c :'));
    const seen = [];
    for (const action of [w.undo, w.undo, w.redo, w.undo, w.redo, w.redo]) {
      await action();
      seen.push(w.read('a'));
    }
    expect(seen.join('')).toBe('101012');
    await expect(w.redo()).rejects.toThrow('nothing to redo');
  });

  test('a new change ends the chance to redo', async () => {
    const w = createProject();
    await w.request((model) => model.write('a', '1'));
    await w.undo();
    await w.request((model) => model.write('b', '1'));
    await expect(w.redo()).rejects.toThrow('nothing to redo');
  });

  test('a request that is still running is not undone', async () => {
    const w = createProject();
    await w.request(async (model) => {
      await model.write('a', '1');
      await expect(w.undo()).rejects.toThrow('in use by another lcode');
    });
  });
});
