import { isAbsolute, relative, sep } from 'node:path';

/** Whether a path is a folder or lies under it, going by their text alone. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** What `/a/b/c` may stand for if its root is made up: `a/b/c`, `b/c` and `c`. */
export function endingsOf(path: string): string[] {
  const parts = path.split('/', 20);
  return parts.map((_, index) => parts.slice(index + 1).join('/')).filter(Boolean);
}

export const isTestFile = (path: string): boolean => /(?:^|[/._-])(?:tests?|specs?|conftest)[/._-]/i.test(path);

export const isSourceFile = (path: string): boolean =>
  /\.(pyi?|[cm]?[jt]sx?|go|rs|java|kts?|scala|swift|[ch](pp|xx)?|cc|cs|rb|php|exs?|lua|dart|zig|sh|vue|svelte|sql)$/i.test(
    path,
  );

/** In a folder that stands beside a project's own source. */
export const isAuxiliary = (path: string): boolean =>
  isTestFile(path) ||
  /(?:^|\/)_*(?:docs?|examples?|samples?|demos?|bench\w*|fixtures?|testdata|vendor|third_party|dist|build|scripts)_*\//i.test(
    path,
  );
