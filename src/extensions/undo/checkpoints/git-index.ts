// What a command staged, as `git mv` and `git add` do. The index is changed entry by entry, never put back as a file.
import { join, relative } from 'node:path';
import { repositoryOf } from '../../../core/repository.js';
import { INERT, runGit } from '../../../workspace/git.js';
import { statsAt } from './disk.js';
import type { StoreOptions } from './store.js';

export interface IndexChange {
  /** Relative to the project. */
  repository: string;
  /** Relative to the repository. */
  name: string;
  /** A line of `mode object stage` for each stage; empty where it is not in the index. */
  before: string;
  after: string;
}

type IndexSite = Pick<StoreOptions, 'project' | 'gitEnv'>;

/** Reads the indexes of repositories again and again, asking git only when one has been written. */
export class IndexWatcher {
  readonly #listings = new Map<string, { stamp?: string; text?: string }>();

  constructor(private readonly site: IndexSite) {}

  /** Notes the indexes of these folders' repositories, and returns what tells how they have changed since. */
  watch(folders: string[]): () => IndexChange[] {
    const roots = [...new Set(folders.flatMap((folder) => repositoryOf(folder) ?? []))];
    const listings = roots.map((root) => this.#listing(root));
    return () =>
      roots.flatMap((root, index) => {
        const [was, is] = [listings[index], this.#listing(root)];
        if (was === undefined || is === undefined || was === is) return [];
        const [before, after] = [entriesOf(was), entriesOf(is)];
        const repository = relative(this.site.project, root);
        return [...new Set([...before.keys(), ...after.keys()])]
          .map((name) => ({ repository, name, before: before.get(name) ?? '', after: after.get(name) ?? '' }))
          .filter((change) => change.before !== change.after);
      });
  }

  #listing(root: string): string | undefined {
    const stats = statsAt(join(root, '.git/index'));
    const stamp = stats && `${stats.ino} ${stats.ctimeMs} ${stats.size}`;
    const known = this.#listings.get(root);
    const text = stamp && known?.stamp === stamp ? known.text : git(root, this.site, ['ls-files', '--stage', '-z']);
    this.#listings.set(root, { stamp, text });
    return text;
  }
}

/**
 * Reverses the changes, oldest first, to the entries of files that have been restored, and gives what it did. An entry
 * that has been staged anew stays, and at an undo so does one that has been committed. Throws if git refuses.
 */
export function reverseIndex(
  changes: IndexChange[],
  restored: Set<string>,
  isUndo: boolean,
  site: IndexSite,
): IndexChange[] {
  const net = new Map<string, IndexChange>();
  for (const change of changes) {
    const path = relative(site.project, join(site.project, change.repository, change.name));
    if (restored.has(path)) net.set(path, { ...change, before: net.get(path)?.before ?? change.before });
  }
  return [...new Set(Array.from(net.values(), ({ repository }) => repository))].flatMap((repository) => {
    const root = join(site.project, repository);
    const now = entriesOf(git(root, site, ['ls-files', '--stage', '-z']) ?? '');
    const diff = isUndo ? git(root, site, ['diff-index', '--cached', '--name-only', '-z', 'HEAD', '--']) : undefined;
    const uncommitted = diff === undefined ? undefined : new Set(diff.split('\0'));
    const due = [...net.values()]
      .filter((change) => change.repository === repository && change.before !== change.after)
      .filter(({ name, after }) => (now.get(name) ?? '') === after && (uncommitted?.has(name) ?? true));
    const input = due.map(indexInfo).join('');
    if (input && git(root, site, ['update-index', '-z', '--index-info'], input) === undefined) {
      throw new Error('git could not write it');
    }
    return due.map((change) => ({ ...change, before: change.after, after: change.before }));
  });
}

/** Mode 0 takes an entry out, in all of its stages. */
function indexInfo({ name, before, after }: IndexChange): string {
  const removal = after && `0 ${after.split(' ')[1]}`;
  return [removal, ...before.split('\n')].map((line) => line && `${line}\t${name}\0`).join('');
}

function entriesOf(listing: string): Map<string, string> {
  const entries = new Map<string, string>();
  for (const [, line = '', name = ''] of listing.matchAll(/([^\t\0]+)\t([^\0]+)\0/g)) {
    entries.set(name, entries.has(name) ? `${entries.get(name)}\n${line}` : line);
  }
  return entries;
}

function git(cwd: string, { gitEnv }: IndexSite, args: string[], input?: string): string | undefined {
  const { exitCode, stdout } = runGit([...INERT, ...args], { cwd, env: gitEnv(), input });
  return exitCode === 0 ? stdout : undefined;
}
