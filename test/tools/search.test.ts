import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { SKIPPED } from '../../src/tools/listing.js';
import { openProject, rows } from './harness.js';

const FILES = {
  '.gitignore': '/out/\n*.log\n',
  '.env': 'needle=secret\n',
  'main.py': 'x = total(a[0])\r\n',
  'run.log': 'needle\n',
  'src/a.ts': 'needle --flag\n',
  'src/deep/b.ts': 'hay\nneedle\n',
  'src/app/[id]/page.ts': '',
  'out/c.ts': 'needle\n',
  'node_modules/d/index.ts': 'needle\n',
  '../outside/e.ts': 'needle\n',
};

function project(options = {}) {
  const p = openProject(FILES, options);
  symlinkSync('../outside', join(p.project, 'door'));
  return p;
}

describe('grep', () => {
  it.each([false, true])('skips what is ignored or linked (a repository: %s)', async (isRepository) => {
    const p = project();
    if (isRepository) execFileSync('git', ['init', '-q'], { cwd: p.project });
    expect((await p.grep('needle')).split('\n')).toEqual([
      'src/a.ts:1:needle --flag',
      'src/deep/b.ts-1-hay',
      'src/deep/b.ts:2:needle',
      '.env:1:needle=secret',
      '[3 matches in 3 files]',
    ]);
  });

  it.each([
    ['a pattern like a flag', '--flag', {}, 'src/a.ts:1:needle --flag'],
    ['code that is no regex', 'total(a[', {}, 'main.py:1:x = total(a[0])'],
    ['code that is another regex', 'total(a[0])', {}, 'main.py:1:x = total(a[0])'],
    ["grep's own alternation", 'nothing\\|hay', {}, 'src/deep/b.ts:1:hay'],
    ['the end of a CRLF line', '\\)$', {}, 'main.py:1:x = total(a[0])'],
    ['two lines', 'hay\nneedle', {}, 'src/deep/b.ts:1:hay\nsrc/deep/b.ts:2:needle'],
    ['one file', 'needle', { path: './src/a.ts' }, 'src/a.ts:1:needle --flag'],
    ['an ignored folder by name', 'needle', { path: 'out' }, 'out/c.ts:1:needle'],
    ['a glob of a name', 'needle', { glob: 'b.*' }, 'src/deep/b.ts:2:needle'],
    ['a glob from the root', 'needle', { path: 'src', glob: 'src/*.ts' }, 'src/a.ts:1:needle --flag'],
    ['a glob of ignored files', 'needle', { glob: '*.log' }, `No matches. ${SKIPPED}`],
    ['another letter case', 'HAY', { ignore_case: true }, 'src/deep/b.ts:1:hay'],
  ])('takes %s', async (_, pattern, rest, expected) => {
    expect((await project().grep(pattern, { context: 0, ...rest })).replace(/\n\[.*$/, '')).toBe(expected);
  });

  it('tells a broken regex from one that matches nothing', async () => {
    expect(await project().grep('(needle|hay')).toMatch(/^Error:.*unclosed group/);
  });

  it('gives no sign of a match in a denied file', async () => {
    expect(await project({ denied: /\.env$/ }).grep('secret')).toBe(`No matches. ${SKIPPED}`);
  });

  it('finds a tracked file that an ignore rule names, once, and what is ignored in a folder that is named', async () => {
    const p = openProject({ '.gitignore': 'jobs/*\n*.cfg\n', 'jobs/a.py': 'rotate\n', 'b.cfg': 'rotate\n' });
    execFileSync('sh', ['-c', 'git init -q && git add -f b.cfg'], { cwd: p.project });
    expect(await p.grep('rotate')).toBe('b.cfg:1:rotate\n[1 match in 1 file]');
    expect(await p.glob('*.cfg')).toBe('b.cfg');
    expect(await p.grep('rotate', { path: 'jobs' })).toMatch(/^jobs\/a\.py:1/);
  });

  it('gives the definition first, and of too many matches a sample with the counts', async () => {
    const uses = rows(30, () => 'parse(1);');
    const p = openProject({
      'a.md': uses,
      'test/b.ts': uses,
      'src/c.ts': uses,
      'src/z/d.ts': 'export function parse() {}\n',
    });
    const lines = (await p.grep('parse')).split('\n');
    expect([lines[0], lines.length]).toEqual(['src/z/d.ts:1:export function parse() {}', 9]);
    expect(lines.slice(-2).join()).toMatch(
      /^By file: src\/z\/d\.ts 1, src\/c\.ts 30, test\/b\.ts 30, a\.md 30,\[91 matches in 4/,
    );
  });

  it('bounds many matches and long lines', async () => {
    const p = openProject({ 'many.txt': rows(500, () => 'x'), 'long.txt': 'y'.repeat(100_000) });
    expect((await p.grep('x')).split('\n').slice(99)).toEqual([
      'many.txt:100:x',
      expect.stringMatching(/^\[500 matches in 1 file\. There are more/),
    ]);
    expect((await p.grep('y')).length).toBeLessThan(400);
  });
});

describe('glob', () => {
  const ALL = 'src/a.ts\nsrc/deep/b.ts\nsrc/app/[id]/page.ts';
  const SRC = 'src/app/\nsrc/deep/\nsrc/a.ts';

  it.each([
    ['**/*.ts', undefined, ALL],
    ['*.ts', undefined, ALL],
    ['./**/*.{ts,tsx}', '', ALL],
    ['**', 'src', ALL],
    ['src/*.ts', undefined, 'src/a.ts'],
    ['src/*.ts', 'src', 'src/a.ts'],
    ['b.ts', undefined, 'src/deep/b.ts'],
    ['src/app/[id]/*.ts', undefined, 'src/app/[id]/page.ts'],
    ['*', undefined, 'door\nout/\nsrc/\n.env\n.gitignore\nmain.py'],
    ['*', 'src', SRC],
    ['src/*', undefined, SRC],
    ['src', undefined, SRC],
    ['*.rs', undefined, `No files match. ${SKIPPED}`],
  ])('answers %s in %s', async (pattern, path, expected) => {
    expect(await project().glob(pattern, path)).toBe(expected);
  });

  it.each(['app/[lang]/(shop)/**', '**/(shop)/*/page.tsx', 'app/**/[lang]/(shop)/**'])(
    'goes through route folders: %s',
    async (pattern) => {
      expect(await openProject({ 'app/[lang]/(shop)/cart/page.tsx': '' }).glob(pattern)).toBe(
        'app/[lang]/(shop)/cart/page.tsx',
      );
    },
  );

  it('takes an absolute pattern inside the project', async () => {
    const p = project();
    expect(await p.glob(`${p.project}/src/**/*.ts`)).toBe(ALL);
  });

  it.each(['../outside/*', 'door/*.ts', '/*'])('refuses %s', async (pattern) => {
    expect(await project().glob(pattern)).toMatch(/^Error:.*outside the project/);
  });

  it('leaves out denied files', async () => {
    const p = project({ denied: /\.env$|deep/ });
    expect([await p.glob('**'), await p.glob('*'), await p.read('src')].join()).not.toMatch(/\.env|deep/);
  });
});
