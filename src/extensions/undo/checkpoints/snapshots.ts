import { existsSync, renameSync } from 'node:fs';
import type { Keeper } from './disk.js';
import { scanTree, TREE_LIMITS, TreeTooLarge } from './scan.js';
import type { Store } from './store.js';
import { loadTree, saveTree, type Tree } from './tree.js';

/** Takes a project's tree again and again, reading only the files that have changed. */
export class Snapshots {
  #cache?: Tree;
  #refusal?: TreeTooLarge;
  /** The cache has learned something since it was loaded or stored. */
  #hasNews = false;
  #pinned?: { step: number; tree: Tree };

  constructor(
    private readonly store: Store,
    private readonly keeper: Keeper,
    private readonly limits = TREE_LIMITS,
  ) {}

  /** A tree whose every file has its copy in the store. */
  takeBefore(signal: AbortSignal): Promise<Tree> {
    this.#cache ??= loadTree(this.store.treePath()) ?? new Map();
    // A copy can be gone: cleaned up by another lcode, deleted by hand, or never written to a full disk.
    const stored = this.store.blobs.hashes();
    for (const [path, { state }] of this.#cache) {
      if (state.kind === 'file' && !stored.has(state.hash)) this.#cache.delete(path);
    }
    return this.#take(this.#cache, { signal });
  }

  takeAfter(baseline: Tree): Promise<Tree> {
    return this.#take(this.#cache ?? new Map(baseline), { baseline });
  }

  /** Some paths alone, whatever the project's tree leaves out. */
  takeNamed(named: string[], more: { signal?: AbortSignal; baseline?: Tree }): Promise<Tree> {
    const { project, stateFolder } = this.store.options;
    const cache = new Map(more.baseline);
    return scanTree({ project, stateFolder, limits: this.limits, keeper: this.keeper, cache, named, ...more });
  }

  /** Stores the tree beside a step's journal, where it outlives a kill. */
  pin(step: number, tree: Tree): void {
    const pinned = this.#pinned?.step === step ? this.#pinned.tree : undefined;
    if (!pinned || !isSameTree(pinned, tree)) saveTree(this.store.treePath(step), tree);
    this.#pinned = { step, tree };
  }

  /** Leaves what was learned for the next lcode. */
  save(): void {
    const pin = this.#pinned && this.store.treePath(this.#pinned.step);
    if (pin && existsSync(pin)) renameSync(pin, this.store.treePath());
    else if (this.#cache && this.#hasNews) saveTree(this.store.treePath(), this.#cache);
    this.#pinned = undefined;
    this.#hasNews = false;
  }

  async #take(cache: Tree, more: { signal?: AbortSignal; baseline?: Tree }): Promise<Tree> {
    if (this.#refusal) throw this.#refusal;
    const { project, stateFolder } = this.store.options;
    const noting = <T>(hash: T): T => {
      this.#hasNews = true;
      return hash;
    };
    const keeper: Keeper = {
      put: (bytes) => noting(this.keeper.put(bytes)),
      putFile: (location, size) => noting(this.keeper.putFile(location, size)),
    };
    try {
      const tree = await scanTree({ project, stateFolder, limits: this.limits, keeper, cache, ...more });
      if (cache.size > tree.size) this.#cache = new Map(tree);
      return tree;
    } catch (error) {
      if (error instanceof TreeTooLarge && !more.baseline) this.#refusal = error;
      throw error;
    }
  }
}

function isSameTree(a: Tree, b: Tree): boolean {
  if (a.size !== b.size) return false;
  for (const [path, entry] of a) {
    if (entry !== b.get(path) && JSON.stringify(entry) !== JSON.stringify(b.get(path))) return false;
  }
  return true;
}
