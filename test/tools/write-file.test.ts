import {
  chmodSync,
  chownSync,
  existsSync,
  linkSync,
  lstatSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { latin1, openProject, rows } from './harness.js';

async function having(files, options = {}) {
  const p = openProject(files, options);
  for (const name of Object.keys(files)) await p.read(name);
  return { ...p, at: (name) => join(p.project, name) };
}

describe('a write', () => {
  it('makes the folders, and only once it runs', async () => {
    const p = openProject();
    const { effect, run } = await p.prepare('write_file', { path: 'a/b c/é.txt', content: 'ü\n' });
    expect(effect).toMatchObject({
      kind: 'write',
      path: 'a/b c/é.txt',
      creates: true,
      diff: expect.stringMatching(/@@ -0,0 \+1,1 @@\n\+ü\n$/),
    });
    expect(readdirSync(p.project)).toEqual([]);
    await run(p.context);
    expect([p.onDisk('a/b c/é.txt'), readdirSync(join(p.project, 'a/b c'))]).toEqual(['ü\n', ['é.txt']]);
  });

  it('keeps the byte-order mark and CRLF, and shows only the real change', async () => {
    const p = await having({ f: '\uFEFFa\r\nb\r\n' });
    expect(await p.write('f', 'a\nb\nc\n')).toBe('Changed f (+1 -0).');
    expect(p.onDisk('f')).toBe('\uFEFFa\r\nb\r\nc\r\n');
  });

  it('keeps the mode and the link, and names the real file to the permission check', async () => {
    const p = await having({ 'go.sh': 'one\n' });
    chmodSync(p.at('go.sh'), 0o755);
    symlinkSync('go.sh', p.at('alias.sh'));
    const { effect, run } = await p.prepare('write_file', { path: 'alias.sh', content: 'two\n' });
    await run(p.context);
    expect(effect.realPath).toBe(p.at('go.sh'));
    expect([p.onDisk('go.sh'), statSync(p.at('go.sh')).mode & 0o777]).toEqual(['two\n', 0o755]);
    expect(lstatSync(p.at('alias.sh')).isSymbolicLink()).toBe(true);
  });

  it.each(['a longer text\n', 'x\n'])('keeps a hard link, writing %j', async (content) => {
    const p = await having({ f: 'before\n' });
    linkSync(p.at('f'), p.at('twin'));
    await p.write('f', content);
    expect([p.onDisk('f'), p.onDisk('twin')]).toEqual([content, content]);
  });

  it.runIf(process.getuid?.() === 0)('keeps the owner', async () => {
    const p = await having({ f: 'a\n' });
    chownSync(p.at('f'), 1234, 2345);
    await p.write('f', 'b\n');
    expect(statSync(p.at('f'))).toMatchObject({ uid: 1234, gid: 2345 });
  });

  it('answers "no change" to the same content, and asks nobody', async () => {
    const p = await having({ f: 'a\r\nb\n' });
    const { effect, run } = await p.prepare('write_file', { path: 'f', content: 'a\nb\n' });
    expect([effect.kind, (await run(p.context)).summary]).toEqual(['read', 'no change']);
  });

  it.each([
    ['f.py', '```python\nx = 2\n```', 'x = 2\n'],
    ['f.md', '```python\nx = 2\n```', '```python\nx = 2\n```'],
    ['f.txt', '1|x\n2|y\n', 'x\ny\n'],
  ])('takes off only what cannot be content: %s', async (name, content, expected) => {
    const p = await having({ [name]: 'x = 1\n' });
    await p.write(name, content);
    expect(p.onDisk(name)).toBe(expected);
  });
});

describe('nothing is lost', () => {
  it('of a file that was not read, or was changed since', async () => {
    const p = openProject({ f: 'precious\n' });
    expect(await p.write('f', 'gone\n')).toMatch(/^Error:.*not read/);
    await p.read('f');
    p.save({ f: 'PRECIOUS\n' });
    expect(await p.write('f', 'gone\n')).toMatch(/^Error:.*changed since/);
    await p.read('f');
    p.workspace.seen.forget();
    expect(await p.write('f', 'gone\n')).toMatch(/^Error:.*not read/);
  });

  it('of a file that was read in part', async () => {
    const p = openProject({ f: rows(9, String) });
    await p.read('f', { limit: 3 });
    await p.read('f', { offset: 7 });
    expect(await p.write('f', 'x')).toMatch(/^Error:.*only part.*offset 4/);
    await p.edit('f', '1', 'one');
    expect(await p.write('f', 'x')).toMatch(/^Error:.*only part/);
    await p.read('f', { limit: 3 });
    await p.read('f', { offset: 4 });
    expect(await p.write('f', 'x')).toMatch(/^Changed/);
  });

  it.each(['old', 'new'])('that the user saved in the %s file while being asked', async (path) => {
    const p = await having({ old: 'a\n' });
    const { run } = await p.prepare('write_file', { path, content: 'model\n' });
    p.save({ [path]: 'user\n' });
    await expect(run(p.context)).rejects.toThrow(/changed just now/);
    expect(p.onDisk(path)).toBe('user\n');
  });

  it('outside, where a folder became a link while the user was asked', async () => {
    const p = openProject({ 'sub/a': '', '../outside/a': '' });
    const { run } = await p.prepare('write_file', { path: 'sub/new', content: 'x' });
    rmSync(join(p.project, 'sub'), { recursive: true });
    symlinkSync('../outside', join(p.project, 'sub'));
    await expect(run(p.context)).rejects.toThrow(/outside the project/);
    expect(existsSync(join(p.project, '../outside/new'))).toBe(false);
  });

  it.each([
    ['binary', Buffer.alloc(9), 'x'],
    ['not UTF-8', latin1('na\xEFve\n'), 'na\uFFFDve\nmore\n'],
    ['control characters', 'red="\x1b[31m"\n', 'red=""\n'],
    ['read-only', 'a\n', 'b\n'],
  ])('of a file that is refused as %s', async (cause, before, content) => {
    const p = await having({ f: before });
    if (cause === 'read-only') chmodSync(p.at('f'), 0o444);
    expect(await p.write('f', content)).toMatch(new RegExp(`^Error:.*${cause}`));
    expect(p.onDisk('f', null)).toEqual(Buffer.from(before));
  });

  it.each(['sub', 'new/', 'sub/a/below', 'circle'])('where %s cannot be a file', async (path) => {
    const p = openProject({ 'sub/a': '' });
    symlinkSync('circle', join(p.project, 'circle'));
    expect(await p.write(path, 'x')).toMatch(/^Error:/);
  });
});

describe('the placeholder guard', () => {
  const code = rows(60, (n) => `f${n}();`);

  it.each([
    '// ... other functions as before',
    '// ... rest of the file unchanged',
    '# ...',
    '# Rest of the code remains the same',
    '/* existing code */',
    '// (other methods go here)',
    '// Everything else is unchanged.',
    '<!-- remaining sections omitted -->',
    'function f2() { /* unchanged */ }',
    '    pass  # same as before',
    '... (the rest of it)',
  ])('refuses %s in place of code', async (line) => {
    const p = await having({ f: code });
    expect(await p.write('f', `f1();\n${line}\n`)).toMatch(/^Error:.*placeholder/);
    expect(await p.edit('f', code, line)).toMatch(/^Error:.*placeholder/);
  });

  it.each([
    '// previous value',
    '# Other functions',
    '// The list is unchanged if the key is missing.',
    '  ...rest,',
    '# Wait for the remaining lines',
  ])('lets a rewrite with %s through', async (line) => {
    expect(await (await having({ f: code })).write('f', `${line}\n`)).toMatch(/^Changed/);
  });

  it('lets such a comment through where no code is lost, or the aid is off', async () => {
    const p = await having({ f: code });
    expect(await p.write('new', '// ... existing code ...\n')).toMatch(/^Created/);
    expect(await p.write('f', `${code}// ... existing code ...\n`)).toMatch(/^Changed/);
    expect(await (await having({ f: code }, { without: ['placeholder-guard'] })).write('f', '// ...\n')).toMatch(
      /^Changed/,
    );
  });
});
