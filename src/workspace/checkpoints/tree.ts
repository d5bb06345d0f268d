import { readFileSync, type Stats } from 'node:fs';
import { relative } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { UserError } from '../../core/errors.js';
import { count } from '../../core/text.js';
import { writePrivate } from './blobs.js';
import type { PathState } from './change.js';
import { folderState, type Keep, locate, MIB, namesIn, readState, statsAt } from './disk.js';
import { baseRules, type IsIgnored, withGitignore } from './ignore-rules.js';

export interface TreeEntry {
  state: PathState;
  /** While the file has this stamp, it need not be read again. */
  stamp?: [size: number, mtimeMs: number, ctimeMs: number, ino: number];
  ignored?: true;
  /** A folder whose contents were not looked at. */
  closed?: true;
}

/** All that is in a project, by relative path. */
export type Tree = Map<string, TreeEntry>;

export const TREE_LIMITS = {
  entries: 100_000,
  listingMs: 20_000,
  fileBytes: 20 * MIB,
  ignoredFileBytes: MIB,
  totalBytes: 1024 * MIB,
};

export class TreeTooLarge extends UserError {}

export interface Scan {
  project: string;
  stateFolder: string;
  limits: typeof TREE_LIMITS;
  keep: Keep;
  /** Entries that may still hold. The scan adds what it reads, so that an aborted one is not wasted. */
  cache: Tree;
  /** The tree that this one will be compared with. Its folders stay open or closed, whatever .gitignore says now. */
  baseline?: Tree;
  signal?: AbortSignal;
}

interface FoundFile {
  path: string;
  stats: Stats;
  isIgnored: IsIgnored;
}

const LCODES_OWN = /^\.lcode\/(audit\b[^/]*|\.gitignore)$/;
const SLICE_MS = 8;
const NAMES_PER_PAUSE = 100;

/** Synchronous calls are several times faster than their promises, so it works in slices and pauses between them. */
export async function scanTree(scan: Scan): Promise<Tree> {
  const tree: Tree = new Map();
  let pauseAt = performance.now() + SLICE_MS;
  for (const _ of fillTree(tree, scan)) {
    if (performance.now() < pauseAt) continue;
    await setImmediate();
    scan.signal?.throwIfAborted();
    pauseAt = performance.now() + SLICE_MS;
  }
  return tree;
}

/** Lists everything before it copies anything, so that a tree beyond the limits is refused quickly. */
function* fillTree(tree: Tree, scan: Scan): Generator<void> {
  const unread: FoundFile[] = [];
  yield* listFolders(tree, unread, scan);
  const maxBytes = largestThatFits(unread, tree, scan.limits);
  for (const file of unread) {
    const entry = readEntry(file, maxBytes, scan);
    scan.cache.set(file.path, entry);
    if (entry.state.kind !== 'absent') tree.set(file.path, entry);
    yield;
  }
}

/** Enters the folders and the files that the cache knows, and collects the other files. */
function* listFolders(tree: Tree, unread: FoundFile[], scan: Scan): Generator<void> {
  const { project, baseline, limits, cache } = scan;
  const statePath = relative(project, scan.stateFolder);
  const deadline = performance.now() + limits.listingMs;
  const queue = [{ prefix: '', outer: baseRules }];
  for (const { prefix, outer } of queue) {
    const names = listOrClose(tree, project, prefix);
    const isIgnored = names.includes('.gitignore') ? withGitignore(outer, project, prefix) : outer;
    if (tree.size + unread.length + names.length > limits.entries) {
      throw new TreeTooLarge(`this folder holds more than ${count(limits.entries, 'file')}`);
    }
    for (const [index, name] of names.entries()) {
      if (index % NAMES_PER_PAUSE === 0) {
        if (performance.now() > deadline) throw new TreeTooLarge('this folder takes too long to list');
        yield;
      }
      const path = prefix + name;
      const stats = path === statePath || LCODES_OWN.test(path) ? undefined : statsAt(locate(project, path));
      if (!stats) continue;
      if (name === '.git') tree.set(path, closedEntry('a git repository'));
      else if (stats.isFile() || stats.isSymbolicLink()) {
        const known = cache.get(path);
        if (known && stillHolds(known, stats)) tree.set(path, known);
        else unread.push({ path, stats, isIgnored });
      } else if (stats.isDirectory()) {
        const earlier = baseline?.get(path)?.state.kind;
        const isOpen = earlier === 'folder' || (earlier !== 'unsaved' && !isIgnored(`${path}/`));
        tree.set(path, isOpen ? { state: folderState(stats) } : closedEntry('an ignored folder'));
        if (isOpen) queue.push({ prefix: `${path}/`, outer: isIgnored });
      }
    }
  }
}

function stillHolds({ stamp }: TreeEntry, { size, mtimeMs, ctimeMs, ino }: Stats): boolean {
  return stamp?.[0] === size && stamp[1] === mtimeMs && stamp[2] === ctimeMs && stamp[3] === ino;
}

function listOrClose(tree: Tree, project: string, prefix: string): string[] {
  try {
    return namesIn(locate(project, prefix));
  } catch (error) {
    const entry = tree.get(prefix.slice(0, -1));
    if (!entry) throw error;
    entry.closed = true;
    return [];
  }
}

function closedEntry(why: string): TreeEntry {
  return { state: { kind: 'unsaved', why, stamp: '' }, closed: true };
}

/** Where all the files together are too much, the largest go without a copy. */
function largestThatFits(unread: FoundFile[], known: Tree, { fileBytes, totalBytes }: Scan['limits']): number {
  const sizes = unread.map(({ stats }) => stats.size);
  for (const { stamp } of known.values()) if (stamp) sizes.push(stamp[0]);
  let total = 0;
  for (const size of Float64Array.from(sizes).sort()) {
    total += size;
    if (total > totalBytes) return Math.min(size - 1, fileBytes);
  }
  return fileBytes;
}

function readEntry({ path, stats, isIgnored }: FoundFile, maxBytes: number, scan: Scan): TreeEntry {
  const ignored = isIgnored(path) || undefined;
  const limit = ignored ? Math.min(maxBytes, scan.limits.ignoredFileBytes) : maxBytes;
  // File clocks tick coarsely, on some systems in seconds: a second write within one tick leaves the same stamp.
  const isSettled = Date.now() - stats.ctimeMs > (stats.ctimeMs % 1000 === 0 ? 2000 : 25);
  const state = readState(locate(scan.project, path), scan.keep, stats, limit);
  if (!isSettled || state.kind === 'unsaved') return { state, ignored };
  return { state, ignored, stamp: [stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino] };
}

export function saveTree(path: string, tree: Tree): void {
  writePrivate(path, JSON.stringify([...tree]));
}

/** Nothing, where the file is missing or damaged. */
export function loadTree(path: string): Tree | undefined {
  try {
    return new Map(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}
