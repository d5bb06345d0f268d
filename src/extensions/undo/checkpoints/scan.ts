import type { Stats } from 'node:fs';
import { relative } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { UserError } from '../../../core/errors.js';
import { count } from '../../../core/text.js';
import { sameState } from './change.js';
import {
  folderState,
  identityOf,
  type Keeper,
  locate,
  MIB,
  namesIn,
  readState,
  statsAt,
  unsavedState,
} from './disk.js';
import { type IsIgnored, inheritedRules, isRebuiltFile, isRebuiltFolder, withGitignore } from './ignore-rules.js';
import { isRepository, type Tree, type TreeEntry } from './tree.js';

export const TREE_LIMITS = {
  entries: 100_000,
  listingMs: 20_000,
  fileBytes: 512 * MIB,
  totalBytes: 1024 * MIB,
  ignoredEntries: 20_000,
  ignoredBytes: 2048 * MIB,
  /** For what a command is about to destroy, and the limits above have left out. */
  namedBytes: 2048 * MIB,
};

export class TreeTooLarge extends UserError {}

export interface ScanOptions {
  project: string;
  stateFolder: string;
  limits: typeof TREE_LIMITS;
  keeper: Keeper;
  /** Entries that may still hold. The scan adds what it reads, so that an aborted one is not wasted. */
  cache: Tree;
  /** The tree that this one will be compared with. Its folders stay open or closed, whatever .gitignore says now. */
  baseline?: Tree;
  /** Only these paths, with what is under them, in place of the project. */
  named?: string[];
  signal?: AbortSignal;
}

/** A folder still to be listed. */
interface Folder {
  /** Its path and a slash; empty for the project. */
  prefix: string;
  isIgnored: IsIgnored;
  /** It lies in an ignored folder or a named one, which can be left out if it is too large. */
  optional: boolean;
  stats?: Stats;
}

interface UnreadFile {
  path: string;
  stats: Stats;
  ignored?: true;
}

const LCODES_OWN = /^\.lcode\/(audit\b[^/]*|\.gitignore)$/;
const SLICE_MS = 8;
const NAMES_PER_PAUSE = 100;

/** Lists everything before it copies anything, so that a tree beyond the limits is refused quickly. */
export async function scanTree(options: ScanOptions): Promise<Tree> {
  const scan = new Scan(options);
  await scan.list();
  await scan.read();
  return scan.tree;
}

/** Synchronous calls are several times faster than their promises, so it works in slices and pauses between them. */
class Scan {
  readonly tree: Tree = new Map();
  readonly #folders: Folder[] = [];
  readonly #unread: UnreadFile[] = [];
  /** What had no copy before, by its identity. */
  readonly #uncopied = new Map<string, TreeEntry>();
  readonly #statePath: string;
  readonly #listed = { required: 0, optional: 0 };
  #pauseAt = performance.now() + SLICE_MS;

  constructor(private readonly options: ScanOptions) {
    this.#statePath = relative(options.project, options.stateFolder);
    for (const entry of options.baseline?.values() ?? []) if (entry.id) this.#uncopied.set(entry.id, entry);
  }

  async list(): Promise<void> {
    const { project, limits, named } = this.options;
    const deadline = performance.now() + limits.listingMs;
    for (const path of named ?? []) this.#enter(path, { prefix: '', isIgnored: () => false, optional: true });
    if (!named) this.#folders.push({ prefix: '', isIgnored: inheritedRules(project), optional: false });
    for (const folder of this.#folders) {
      const names = this.#namesIn(folder);
      if (!folder.optional && names.includes('.gitignore')) {
        folder.isIgnored = withGitignore(folder.isIgnored, project, folder.prefix);
      }
      for (const [index, name] of names.entries()) {
        if (index % NAMES_PER_PAUSE === 0) {
          if (performance.now() > deadline) throw new TreeTooLarge('this folder takes too long to list');
          await this.#pause();
        }
        this.#enter(folder.prefix + name, folder);
      }
    }
  }

  async read(): Promise<void> {
    const { project, keeper, cache } = this.options;
    const maxBytes = { ignored: this.#largestThatFits(true), other: this.#largestThatFits(undefined) };
    for (const { path, stats, ignored } of this.#unread) {
      // File clocks tick coarsely, on some systems in seconds: a second write within one tick leaves the same stamp.
      const isSettled = Date.now() - stats.ctimeMs > (stats.ctimeMs % 1000 === 0 ? 2000 : 25);
      const fits = stats.size <= maxBytes[ignored ? 'ignored' : 'other'];
      const state = fits ? await readState(locate(project, path), keeper, stats) : unsavedState('too large', stats);
      const entry: TreeEntry =
        state.kind === 'unsaved'
          ? { state, ignored, id: identityOf(stats) }
          : { state, ignored, stamp: isSettled ? stampOf(stats) : undefined };
      cache.set(path, entry);
      if (state.kind !== 'absent') this.tree.set(path, entry);
      await this.#pause();
    }
  }

  #enter(path: string, parent: Folder): void {
    const { project, baseline, cache, named } = this.options;
    const stats = path === this.#statePath || LCODES_OWN.test(path) ? undefined : statsAt(locate(project, path));
    if (!stats) return;
    const known = cache.get(path);
    if (known && !known.closed && stillHolds(known, stats)) return void this.tree.set(path, known);

    const earlier = baseline?.get(path);
    const moved = this.#uncopied.size > 0 && !earlier?.id ? this.#uncopied.get(identityOf(stats) ?? '') : undefined;
    const isIgnored = () => (parent.optional ? !named : parent.isIgnored(stats.isDirectory() ? `${path}/` : path));
    if (moved) this.tree.set(path, moved);
    else if (isRepository(path)) this.tree.set(path, closedEntry('a git repository', stats));
    else if (stats.isDirectory()) this.#enterFolder(path, stats, parent, isIgnored());
    else if (earlier?.state.kind === 'unsaved' && sameState(earlier.state, unsavedState('', stats))) {
      this.tree.set(path, earlier);
    } else if (stats.isFile() || stats.isSymbolicLink()) {
      const ignored = isIgnored() || undefined;
      const isRebuilt = earlier ? earlier.rebuilt : ignored && isRebuiltFile(path);
      if (isRebuilt) this.tree.set(path, { state: REBUILT, rebuilt: true, id: identityOf(stats) });
      else this.#unread.push({ path, stats, ignored });
    }
  }

  #enterFolder(path: string, stats: Stats, parent: Folder, ignored: boolean): void {
    const earlier = this.options.baseline?.get(path);
    const staysClosed = earlier?.closed && earlier.state.kind === 'unsaved';
    const how = ignored && (parent.optional ? 'within' : 'itself');
    if (staysClosed && earlier.names) this.tree.set(path, crowdedEntry(stats, earlier.names));
    else if (staysClosed || (earlier?.state.kind !== 'folder' && isRebuiltFolder(this.options.project, path, how))) {
      this.tree.set(path, { state: REBUILT, closed: true, rebuilt: true, id: identityOf(stats) });
    } else {
      this.tree.set(path, { state: folderState(stats), ignored: ignored || undefined });
      this.#folders.push({
        prefix: `${path}/`,
        isIgnored: parent.isIgnored,
        optional: parent.optional || ignored,
        stats,
      });
    }
  }

  /** None for a folder that cannot be listed, or that has too many. It is then closed. */
  #namesIn({ prefix, optional, stats }: Folder): string[] {
    const { project, limits, cache, baseline } = this.options;
    const path = prefix.slice(0, -1);
    // With more room afterwards, a folder near the limit does not go out of sight during a command.
    const room = limits.ignoredEntries * (baseline ? 2 : 1) - this.#listed.optional;
    const known = optional ? cache.get(path) : undefined;
    if (stats && known?.names && known.names > room && stillHolds(known, stats)) {
      this.tree.set(path, known);
      return [];
    }
    let names: string[];
    try {
      names = namesIn(locate(project, prefix));
    } catch (error) {
      const entry = this.tree.get(path);
      if (!entry) throw error;
      entry.closed = true;
      return [];
    }
    if (optional && stats && names.length > room) {
      const entry = crowdedEntry(stats, names.length);
      for (const tree of [this.tree, cache]) tree.set(path, entry);
      return [];
    }
    this.#listed[optional ? 'optional' : 'required'] += names.length;
    if (this.#listed.required <= limits.entries) return names;
    throw new TreeTooLarge(`this folder holds more than ${count(limits.entries, 'file')}`);
  }

  /** Where all the files of a kind together are too much, the largest go without a copy. */
  #largestThatFits(ignored: true | undefined): number {
    const { limits, named } = this.options;
    const budget = named ? limits.namedBytes : ignored ? limits.ignoredBytes : limits.totalBytes;
    const largest = named ? budget : limits.fileBytes;
    const sizes = this.#unread.flatMap((file) => (file.ignored === ignored ? [file.stats.size] : []));
    if (sizes.length === 0) return largest;
    for (const entry of this.tree.values()) if (entry.stamp && entry.ignored === ignored) sizes.push(entry.stamp[0]);
    let total = 0;
    for (const size of Float64Array.from(sizes).sort()) {
      total += size;
      if (total > budget) return Math.min(size - 1, largest);
    }
    return largest;
  }

  async #pause(): Promise<void> {
    if (performance.now() < this.#pauseAt) return;
    await setImmediate();
    this.options.signal?.throwIfAborted();
    this.#pauseAt = performance.now() + SLICE_MS;
  }
}

const REBUILT = { kind: 'unsaved', why: 'can be rebuilt', stamp: '' } as const;

const stampOf = ({ size, mtimeMs, ctimeMs, ino }: Stats): TreeEntry['stamp'] => [size, mtimeMs, ctimeMs, ino];

function stillHolds({ stamp }: TreeEntry, { size, mtimeMs, ctimeMs, ino }: Stats): boolean {
  return stamp?.[0] === size && stamp[1] === mtimeMs && stamp[2] === ctimeMs && stamp[3] === ino;
}

function closedEntry(why: string, stats: Stats): TreeEntry {
  return { state: { kind: 'unsaved', why, stamp: '' }, closed: true, id: identityOf(stats) };
}

/** Its date tells at least when a file has come or gone. */
function crowdedEntry(stats: Stats, names: number): TreeEntry {
  const state = unsavedState('too many files', stats);
  return { state, closed: true, ignored: true, names, stamp: stampOf(stats), id: identityOf(stats) };
}
