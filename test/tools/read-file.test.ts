import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openProject, rows } from './harness.js';

describe('read_file', () => {
  it('numbers the lines, and shows neither byte-order mark nor CR', async () => {
    expect(await openProject({ f: '\uFEFFa\r\n\tb\r\n' }).read('f')).toBe('1|a\n2|\tb');
  });

  it('pages through a file within the room it is given, and skips no line', async () => {
    const p = openProject({ f: rows(300, (n) => `row ${n}`) });
    const shown = [];
    for (let offset = 1; offset; ) {
      const { text } = await p.call('read_file', { path: 'f', offset }, { maxChars: 1000 });
      expect(text.length).toBeLessThanOrEqual(1000);
      shown.push(...text.match(/row \d+/g));
      offset = Number(/offset=(\d+)/.exec(text)?.[1]);
    }
    expect(`${shown.join('\n')}\n`).toBe(p.onDisk('f'));
  });

  it.each([
    [{ offset: 2, limit: 1 }, /^2\|b\n\[.*offset=3/],
    [{ offset: 0, limit: 0 }, /^1\|a\n2\|b\n3\|c$/],
    [{ offset: -1 }, /^3\|c$/],
    [{ offset: 4 }, /^Error:.*only 3 lines/],
  ])('takes the range %j', async (range, expected) => {
    expect(await openProject({ f: 'a\nb\nc\n' }).read('f', range)).toMatch(expected);
  });

  it('answers briefly for odd files', async () => {
    const p = openProject({ empty: '', blob: Buffer.alloc(99), min: 'x'.repeat(3_000_000), huge: '', 'sub/a': '' });
    execFileSync('mkfifo', [join(p.project, 'pipe')]);
    truncateSync(join(p.project, 'huge'), 2 ** 30);
    expect(await p.read('empty')).toBe('empty is empty.');
    expect(await p.read('blob')).toMatch(/^Error:.*binary/);
    expect(await p.read('min')).toMatch(/^1\|x{2000}\n\[Cut: .*3,000,000/);
    expect(await p.read('huge')).toMatch(/^Error:.*larger than 20 MiB/);
    expect(await p.read('pipe')).toMatch(/^Error:.*not a regular file/);
    expect(await p.read('sub')).toBe('sub/a');
  });
});

describe('a mistyped path', () => {
  const files = { 'src/lib/parser.py': '', 'README.md': '', 'src/index.ts': '' };

  it.each([
    ['parser.py', 'src/lib/parser.py'],
    ['src/lib/parsre.py', 'src/lib/parser.py'],
    ['src\\lib\\parser.py', 'src/lib/parser.py'],
    ['src/index.js', 'src/index.ts'],
    ['docs/readme.md', 'README.md'],
    ['lib', 'src/lib'],
    ['/home/user/project/src/index.ts', 'src/index.ts'],
  ])('%s suggests %s', async (wanted, meant) => {
    expect(await openProject(files).read(wanted)).toMatch(new RegExp(`^Error:.*Did you mean ${meant}\\?$`));
    expect(await openProject(files, { without: ['path-hints'] }).read(wanted)).not.toMatch(/Did you mean/);
  });

  it("takes a leading slash for the project's root, unless the machine has that path", async () => {
    const files = { 'src/lib/parser.py': 'ours', 'dev/null': 'ours' };
    expect(await openProject(files).read('/src/lib/parser.py')).toContain('ours');
    expect(await openProject(files).read('/dev/null')).toMatch(/^Error:.*outside/);
    expect(await openProject(files, { without: ['path-hints'] }).read('/src/lib/parser.py')).toMatch(
      /^Error:.*outside/,
    );
  });

  it("takes a root with a slip above the project's folder for the project's, unless the machine has that root", async () => {
    const { read, project } = openProject({ 'a.py': 'ours' });
    const miscopied = join(`${dirname(project)}x`, 'project');
    expect(await read(`${miscopied}/a.py`)).toContain('ours');
    expect(await read(`${project}2/a.py`)).toMatch(/^Error:.*outside/);
    mkdirSync(miscopied, { recursive: true });
    onTestFinished(() => rmSync(dirname(miscopied), { recursive: true }));
    expect(await read(`${miscopied}/a.py`)).toMatch(/^Error:.*outside/);
  });

  it('suggests nothing far-fetched', async () => {
    expect(await openProject(files).read('server.py')).not.toMatch(/Did you mean/);
  });
});
