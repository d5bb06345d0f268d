import { existsSync, readFileSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import ignore from 'ignore';
import { decodeText } from '../../../core/encoding.js';
import { attempt } from '../../../core/errors.js';
import { repositoryOf } from '../../../core/repository.js';
import { type Location, locate, MIB, statsAt } from './disk.js';

/** Installed or generated, with or without a .gitignore that says so. */
const ALWAYS_REBUILT = /^(node_modules|\.venv|\.tox|__pycache__|\.(pytest|mypy|ruff)_cache)$/;
/** The usual names of dependencies, build output and caches. They count only where git ignores them. */
const REBUILT_FOLDER = new RegExp(
  `^(${[
    'dist|_?build|target|obj|vendor|deps|coverage|htmlcov|bower_components|Pods|DerivedData|cmake-build-.*|.*\\.egg-info',
    '\\.(next|nuxt|svelte-kit|astro|angular|turbo|vite|gradle|build|dart_tool|nox|nyc_output|pnpm-store|hypothesis)',
    '\\.(.*[-_])?cache',
  ].join('|')})$`,
);
const REBUILT_FILE = /\.(py[co]|o|class|tsbuildinfo)$|(^|\/)\.(coverage|eslintcache|DS_Store)$/;
const MARKS_OF_REBUILT = ['CACHEDIR.TAG', 'pyvenv.cfg'];

/** Whether git would ignore a path. A folder's path ends in a slash. */
export type IsIgnored = (path: string) => boolean;

export const isRebuiltFile = (path: string): boolean => REBUILT_FILE.test(path);

/** Inside an ignored folder, a name such as `build` is no sign: it may well be part of the data. */
export function isRebuiltFolder(project: string, path: string, ignored: 'itself' | 'within' | false): boolean {
  const name = basename(path);
  if (ALWAYS_REBUILT.test(name) || (ignored === 'itself' && REBUILT_FOLDER.test(name))) return true;
  return ignored === 'itself' && MARKS_OF_REBUILT.some((mark) => existsSync(locate(project, `${path}/${mark}`)));
}

/** The rules that the project's repository has above it. Where they ignore the project as a whole, they say nothing. */
export function inheritedRules(project: string): IsIgnored {
  const root = repositoryOf(project);
  if (!root) return () => false;
  let rules = withRules(() => false, join(root, '.git/info/exclude'), '');
  let prefix = '';
  for (const name of relative(root, project).split(sep).filter(Boolean)) {
    rules = withGitignore(rules, root, prefix);
    prefix += `${name}/`;
    if (rules(prefix)) return () => false;
  }
  return (path) => rules(prefix + path);
}

/** The rules inside a folder (`prefix` is its path and a slash): those of its .gitignore, then the outer ones. */
export function withGitignore(outer: IsIgnored, root: string, prefix: string): IsIgnored {
  return withRules(outer, locate(root, `${prefix}.gitignore`), prefix);
}

function withRules(outer: IsIgnored, location: Location, prefix: string): IsIgnored {
  const stats = statsAt(location);
  if (!stats?.isFile() || stats.size > MIB) return outer;
  const rules = attempt(() =>
    ignore({ ignorecase: false, allowRelativePaths: true }).add(decodeText(readFileSync(location))),
  );
  return (path) => {
    // A pattern that does not compile, such as `[z-a]`, throws here.
    const { ignored, unignored } = attempt(() => rules?.test(path.slice(prefix.length))) ?? {};
    return ignored || (!unignored && outer(path));
  };
}
