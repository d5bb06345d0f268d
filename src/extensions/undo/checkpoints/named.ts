import { resolve } from 'node:path';
import { isWithin } from '../../../core/paths.js';
import { isAtOrUnder, parentsOf } from './change.js';
import { locate, statsAt } from './disk.js';
import type { Target } from './forecast.js';
import type { StoreOptions } from './store.js';
import { isRepository, type Tree, type TreeEntry } from './tree.js';

/** What a command plainly removes or overwrites, and the project's tree has no copy of. */
export function pathsAtRisk(targets: Target[], tree: Tree, { project, added }: StoreOptions): string[] {
  const uncopied = [...tree].filter(([, entry]) => isUncopied(entry)).map(([path]) => path);
  const paths = targets.flatMap(({ path, action, recursive }) => {
    const stats = action === 'removes' || action === 'overwrites' ? statsAt(locate(project, path)) : undefined;
    if (!stats || (stats.isDirectory() && !recursive)) return [];
    if (tree.has(path)) {
      return uncopied.filter((inner) => isAtOrUnder(path, inner) && (action === 'removes' || !isRepository(inner)));
    }
    const isOurs = [project, ...added].some((root) => isWithin(root, resolve(project, path)));
    const isRebuilt = stats.isDirectory() && parentsOf(path).some((parent) => tree.get(parent)?.rebuilt);
    return isOurs && !isRebuilt && !parentsOf(path).some(isRepository) ? [path] : [];
  });
  return [...new Set(paths)];
}

/** In words, what a tree holds that could not be copied. */
export function lossesIn(tree: Tree): string[] {
  return [...tree]
    .filter(([, entry]) => isUncopied(entry))
    .map(([path, { state }]) => `${path} (${state.kind === 'unsaved' ? state.why : 'unreadable'})`);
}

const isUncopied = ({ state, closed, rebuilt }: TreeEntry): boolean => (closed || state.kind === 'unsaved') && !rebuilt;
