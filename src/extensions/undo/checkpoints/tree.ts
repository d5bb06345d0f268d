import { readFileSync } from 'node:fs';
import { attempt } from '../../../core/errors.js';
import { replaceFile } from '../../../storage/replace-file.js';
import type { PathState } from './change.js';

export interface TreeEntry {
  state: PathState;
  /** While it has this stamp, it need not be read again. */
  stamp?: [size: number, mtimeMs: number, ctimeMs: number, ino: number];
  ignored?: true;
  /** A folder whose contents were not looked at. */
  closed?: true;
  /** How many names a folder had that was closed for having too many. */
  names?: number;
  /** It needs no copy: dependencies, build output or a cache. */
  rebuilt?: true;
  /** What has no copy is known by this after a move. */
  id?: string;
}

/** All that is in a project, by relative path. */
export type Tree = Map<string, TreeEntry>;

export const isRepository = (path: string): boolean => /(^|\/)\.git$/.test(path);

export function saveTree(path: string, tree: Tree): void {
  replaceFile(path, JSON.stringify([...tree]), { flush: false });
}

/** Nothing, where the file is missing or damaged. */
export function loadTree(path: string): Tree | undefined {
  return attempt(() => new Map(JSON.parse(readFileSync(path, 'utf8'))));
}
