import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { UserError } from '../../src/core/errors.js';
import { Jail } from '../../src/workspace/jail.js';
import { tempFolder } from '../support/folders.js';

function surroundings() {
  const root = tempFolder({ 'project/sub/file': 'inside', 'project-old/file': 'outside', 'outside/file': 'outside' });
  const links = {
    door: '../outside',
    peek: '../outside/file',
    dangling: '../outside/new',
    chain: 'dangling',
    inner: 'sub',
    'sub/up': '..',
    'sub/out': '../..',
    climb: 'door/../new',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, 'project', name));
  return { root, project: join(root, 'project') };
}

it('no path that it lets through reads or writes outside', () => {
  const { root, project } = surroundings();
  const jail = new Jail(project);
  const names = '.. . sub file new door peek dangling chain inner up out climb outside project project-old'.split(' ');
  const start = fc.constantFrom('', './', `${root}/`, `${project}/`);
  const outcomes = new Set();
  fc.assert(
    fc.property(start, fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 4 }), (prefix, parts) => {
      let realPath: string;
      try {
        realPath = jail.resolve(prefix + parts.join('/')).realPath;
      } catch (error) {
        outcomes.add('refused');
        return void expect(error).toBeInstanceOf(UserError);
      }
      if (realPath.includes('/sub/file/')) return;
      // The system has the last word on where a write lands.
      const isNew = !existsSync(realPath);
      const made = isNew && (mkdirSync(dirname(realPath), { recursive: true }) ?? realPath);
      if (isNew) writeFileSync(realPath, '');
      expect(`${realpathSync(realPath)}/`.startsWith(`${project}/`)).toBe(true);
      if (made) rmSync(made, { recursive: true });
      outcomes.add(isNew ? 'new' : 'existing');
    }),
    { numRuns: 2000 },
  );
  expect(outcomes.size).toBe(3);
});

it.each(['sub/file', './sub//file', '"sub/file"', " 'sub/file'\n", 'inner/file', '../project/sub/file'])(
  'finds %j',
  (name) => {
    const { path, realPath } = new Jail(surroundings().project).resolve(name);
    expect([path, readFileSync(realPath, 'utf8')]).toEqual(['sub/file', 'inside']);
  },
);

it('takes an odd name literally where such a file exists', () => {
  const project = tempFolder({ '"a"': '', '..b': '' });
  expect(['"a"', '..b'].map((name) => new Jail(project).resolve(name).path)).toEqual(['"a"', '..b']);
});

it.each(['~/notes.txt', 'a\0b', 'two\nlines', 'x'.repeat(5000)])('refuses odd name %#', (name) => {
  expect(() => new Jail(tempFolder()).resolve(name)).toThrow(UserError);
});

it('lets in an added folder, and no more', () => {
  const { root, project } = surroundings();
  const jail = new Jail(project, ['../outside']);
  expect(jail.resolve('peek').path).toBe(join(root, 'outside/file'));
  expect(() => jail.resolve('../project-old/file')).toThrow(/outside the project/);
});
