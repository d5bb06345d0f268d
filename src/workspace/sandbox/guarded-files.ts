import { existsSync, lstatSync, mkdirSync, readlinkSync, renameSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf } from '../../core/errors.js';
import { isUnder, kindOf, list, realPath } from '../disk.js';

/** Git and lcode obey these outside the sandbox. `commondir` tells git to take its settings from another folder. */
const IN_GIT = ['hooks', 'config', 'config.worktree', 'commondir'];
const IN_ROOT = ['.lcode', '.lcode/config.toml', '.lcode/hooks.json', '.mcp.json'];
const MAX_MODULE_DEPTH = 6;

/** The parts of writable folders that commands must not change. */
export interface GuardedFiles {
  /** All of them, whether they exist or not. */
  paths: string[];
  /** Those that a read-only mount can cover, with links resolved. */
  existing: string[];
  /** Folders above them, which a command could otherwise move aside and replace. */
  pinned: string[];
  /** A mount covers neither a missing file nor a link. This sets aside what has taken such a place, and says so. */
  restore(): string | undefined;
}

/** Gives the mount a place before the audit log needs the folder. An empty one is invisible to git. */
export function makeSettingsFolder(root: string): void {
  if (stateOf(join(root, '.lcode')) === MISSING) mkdirSync(join(root, '.lcode'));
}

export function guardFiles(roots: string[]): GuardedFiles {
  const gitFolders = roots.flatMap((root) => repositoriesIn(join(root, '.git')));
  const paths = [
    ...roots.flatMap((root) => IN_ROOT.map((name) => join(root, name))),
    ...roots
      .map((root) => join(root, '.git'))
      .filter((path) => kindOf(path) === 'file' || typeof stateOf(path) === 'string'),
    ...gitFolders.flatMap((folder) => IN_GIT.map((name) => join(folder, name))),
  ];
  const inRoots = (path: string) => isUnder(roots, path);
  const existing = paths.filter(existsSync).map((path) => realPath(path));
  // What lies in a covered folder is safe, and lcode itself may write there while a command runs.
  const uncovered = paths.filter((path) => stateOf(path) !== PLAIN && !existing.includes(join(path, '..')));
  const before = new Map(uncovered.map((path) => [path, stateOf(path)]));
  return {
    paths,
    existing: existing.filter(inRoots),
    pinned: gitFolders.map((path) => realPath(path)).filter(inRoots),
    restore() {
      const changed = [...before].filter(([path, state]) => stateOf(path) !== state);
      return changed.map(([path, state]) => putBack(path, state)).join('\n') || undefined;
    },
  };
}

/** Nothing is deleted, since it may have been the user who made the file while the command ran. */
function putBack(path: string, state: string | symbol): string {
  const aside = stateOf(path) === MISSING ? undefined : `${path}.refused-${Date.now()}`;
  try {
    if (aside) renameSync(path, aside);
    if (typeof state === 'string') symlinkSync(state, path);
    return `Sandboxed commands may not change ${path}, so ${aside ? `the new one is now ${basename(aside)}` : 'it is back'}.`;
  } catch (error) {
    return `Tell the user to check ${path}: it changed, and could not be put back (${messageOf(error)}).`;
  }
}

const MISSING = Symbol('missing');
const PLAIN = Symbol('a file or a folder');

/** For a link, its target. */
function stateOf(path: string): string | symbol {
  const stats = kindOf(join(path, '..')) === 'folder' && lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return MISSING;
  return stats.isSymbolicLink() ? readlinkSync(path) : PLAIN;
}

/** A git folder, and those of its submodules, whose names may have slashes. */
function repositoriesIn(folder: string, depth = 0): string[] {
  if (depth > MAX_MODULE_DEPTH || kindOf(folder) !== 'folder') return [];
  const isRepository = depth === 0 || existsSync(join(folder, 'HEAD'));
  const inner = (isRepository ? ['modules'] : list(folder)).map((name) => join(folder, name));
  const plain = inner.filter((path) => stateOf(path) === PLAIN);
  return [...(isRepository ? [folder] : []), ...plain.flatMap((path) => repositoriesIn(path, depth + 1))];
}
