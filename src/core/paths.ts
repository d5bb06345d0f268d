import { isAbsolute, relative, sep } from 'node:path';

/** Whether a path is a folder or lies under it, going by their text alone. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
