import { readFileSync, type Stats } from 'node:fs';
import { relative } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { UserError } from '../../core/errors.js';
import { count } from '../../core/text.js';
import { writePrivate } from './blobs.js';
import type { PathState } from './change.js';
import { type Keep, locate, MIB, namesIn, readState, stampOf, statsAt } from './disk.js';
import { baseRules, type IsIgnored, withGitignore } from './ignore-rules.js';

export interface TreeEntry {
  state: PathState;
  /** While the file has this stamp, it need not be read again. */
  stamp?: string;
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
  const files: FoundFile[] = [];
  yield* listFolders(tree, files, scan);
  const maxBytes = largestThatFits(files, scan.limits);
  for (const file of files) {
    const known = scan.cache.get(file.path);
    const entry = known?.stamp === stampOf(file.stats) ? known : readEntry(file, maxBytes, scan);
    if (entry !== known) scan.cache.set(file.path, entry);
    if (entry.state.kind !== 'absent') tree.set(file.path, entry);
    yield;
  }
}

function* listFolders(tree: Tree, files: FoundFile[], scan: Scan): Generator<void> {
  const { project, baseline, limits } = scan;
  const statePath = relative(project, scan.stateFolder);
  const deadline = performance.now() + limits.listingMs;
  const queue = [{ prefix: '', outer: baseRules }];
  for (const { prefix, outer } of queue) {
    const names = listOrClose(tree, project, prefix);
    const isIgnored = names.includes('.gitignore') ? withGitignore(outer, project, prefix) : outer;
    if (tree.size + files.length + names.length > limits.entries) {
      throw new TreeTooLarge(`this folder holds more than ${count(limits.entries, 'file')}`);
    }
    for (const name of names) {
      if (performance.now() > deadline) throw new TreeTooLarge('this folder takes too long to list');
      const path = prefix + name;
      const stats = path === statePath || LCODES_OWN.test(path) ? undefined : statsAt(locate(project, path));
      if (!stats) continue;
      const earlier = baseline?.get(path)?.state.kind;
      if (name === '.git') tree.set(path, closedEntry('a git repository'));
      else if (stats.isFile() || stats.isSymbolicLink()) files.push({ path, stats, isIgnored });
      else if (!stats.isDirectory()) continue;
      else if (earlier === 'unsaved' || (earlier !== 'folder' && isIgnored(`${path}/`))) {
        tree.set(path, closedEntry('an ignored folder'));
      } else {
        tree.set(path, { state: { kind: 'folder', mode: stats.mode & 0o7777 } });
        queue.push({ prefix: `${path}/`, outer: isIgnored });
      }
      yield;
    }
  }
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
function largestThatFits(files: FoundFile[], { fileBytes, totalBytes }: Scan['limits']): number {
  const sizes = Float64Array.from(files, ({ stats }) => stats.size).sort();
  let total = 0;
  for (const size of sizes) {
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
  return { state, ignored, stamp: isSettled && state.kind !== 'unsaved' ? stampOf(stats) : undefined };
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
