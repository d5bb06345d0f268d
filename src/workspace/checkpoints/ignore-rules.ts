import { readFileSync } from 'node:fs';
import ignore, { type Ignore } from 'ignore';
import { locate, MIB, statsAt } from './disk.js';

/** Installed or generated, with or without a .gitignore that says so. */
const ALWAYS_IGNORED = new Set([
  'node_modules',
  '.venv',
  '.tox',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
]);

/** Whether git would ignore a path. A folder's path ends in a slash. */
export type IsIgnored = (path: string) => boolean;

export const baseRules: IsIgnored = (path) => ALWAYS_IGNORED.has(/([^/]*)\/$/.exec(path)?.[1] ?? '');

/** The rules inside a folder (`prefix` is its path and a slash): those of its .gitignore, then the outer ones. */
export function withGitignore(outer: IsIgnored, project: string, prefix: string): IsIgnored {
  const location = locate(project, `${prefix}.gitignore`);
  const stats = statsAt(location);
  if (!stats?.isFile() || stats.size > MIB) return outer;
  let rules: Ignore;
  try {
    rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(readFileSync(location, 'utf8'));
  } catch {
    return outer;
  }
  return (path) => {
    try {
      const { ignored, unignored } = rules.test(path.slice(prefix.length));
      return ignored || (!unignored && outer(path));
    } catch {
      // A pattern that does not compile, such as `[z-a]`. To ignore less only covers more.
      return outer(path);
    }
  };
}
