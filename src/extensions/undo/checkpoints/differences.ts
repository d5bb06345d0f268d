import { dirname } from 'node:path/posix';
import type { Blobs } from './blobs.js';
import { ABSENT, type Change, isAtOrUnder, parentsOf, sameState, touchesFile } from './change.js';
import { databaseOf, filesOfDatabase, SQLITE_HEADER } from './groups.js';
import { isRepository, type Tree, type TreeEntry } from './tree.js';

export interface Differences {
  /** Those that can be taken back. */
  changes: Change[];
  /** The others, in words. */
  uncovered: string[];
  /** The files that changed, covered or not. */
  paths: string[];
  /** A file or folder with no copy that is no longer as it was. */
  lost?: string;
}

/** What differs between two trees, with the files that belong together marked as such. */
export function compareTrees(before: Tree, after: Tree, blobs: Blobs): Differences {
  const all = withMoves([...differencesOf(before, after)], before, after);
  const newRepositories = all
    .filter(({ path, after: is }) => isRepository(path) && is.kind === 'unsaved')
    .map(({ path }) => dirname(path));
  const leftWhole = newRepositories.filter((folder) => ![...before.keys()].some((path) => isInside(folder, path)));
  const found: Differences = {
    changes: [],
    uncovered: leftWhole.map((folder) => `${folder} (a new git repository)`),
    paths: [],
  };
  for (const change of all) {
    const { path, before: was, after: is } = change;
    const { closed, rebuilt } = before.get(path) ?? after.get(path) ?? {};
    if (touchesFile(change) && !closed && !rebuilt && !after.get(path)?.closed) found.paths.push(path);
    if (was.kind === 'unsaved') {
      if (closed || !rebuilt) found.uncovered.push(`${path} (${was.why})`);
      if (!rebuilt) found.lost ??= path;
    } else if (is.kind === 'unsaved' && was.kind !== 'file' && was.kind !== 'link') {
      if (!rebuilt && !isRepository(path)) found.uncovered.push(`${path} (${is.why})`);
    } else if (!leftWhole.some((folder) => folder === path || isInside(folder, path))) found.changes.push(change);
  }
  markGroups(found.changes, before, after);
  addDatabaseFiles(found, before, blobs);
  return found;
}

const isInside = (folder: string, path: string): boolean => folder === '.' || path.startsWith(`${folder}/`);

function* differencesOf(before: Tree, after: Tree): Generator<Change> {
  const isHidden = (path: string) => parentsOf(path).some((up) => before.get(up)?.closed || after.get(up)?.closed);
  const known = new Set(Array.from(before.values(), ({ id }) => id));
  const wasClosedInPlace = (entry?: TreeEntry) => entry?.closed && !(entry.id && known.has(entry.id));
  for (const [path, was] of before) {
    const is = after.get(path);
    if (was === is || sameState(was.state, is?.state ?? ABSENT)) continue;
    // What is only out of sight has not gone.
    if (!is && parentsOf(path).some((up) => wasClosedInPlace(after.get(up)))) continue;
    yield { path, before: was.state, after: is?.state ?? ABSENT, ignored: was.ignored };
  }
  for (const [path, is] of after) {
    // The audit log brings its folder into being.
    if (before.has(path) || path === '.lcode' || isHidden(path)) continue;
    yield { path, before: ABSENT, after: is.state, ignored: is.ignored };
  }
}

/** What has no copy can still be taken back where it has only gone from one path to another. */
function withMoves(changes: Change[], before: Tree, after: Tree): Change[] {
  const gone = new Set(changes.map(({ path }) => before.get(path)?.id));
  const arrived = new Set(
    changes.map(({ path, before: was }) => (was.kind === 'unsaved' ? undefined : after.get(path)?.id)),
  );
  const moved = (id: string | undefined) =>
    id && gone.has(id) && arrived.has(id) ? ({ kind: 'moved', id } as const) : undefined;
  return changes.map((change) => ({
    ...change,
    before: moved(before.get(change.path)?.id) ?? change.before,
    after: moved(after.get(change.path)?.id) ?? change.after,
  }));
}

function markGroups(changes: Change[], before: Tree, after: Tree): void {
  const repositories = changes.filter(({ path }) => isRepository(path)).map(({ path }) => dirname(path));
  const links = new Map<number, string>();
  for (const [path, { state }] of before) {
    if (state.kind === 'file' && state.inode && sameState(state, after.get(path)?.state ?? ABSENT))
      links.set(state.inode, path);
  }
  for (const change of changes) {
    const { path, ignored, before: was } = change;
    change.group =
      repositories.find((folder) => isAtOrUnder(folder, path)) ??
      (ignored && parentsOf(path).find((folder) => (before.get(folder) ?? after.get(folder))?.ignored));
    if (was.kind === 'file' && was.inode) change.twin = links.get(was.inode);
  }
}

/** A database is sound only beside the journals that it had, so those that did not change are recorded too. */
function addDatabaseFiles({ changes, uncovered, paths }: Differences, before: Tree, blobs: Blobs): void {
  const changed = new Set(paths);
  const ofDatabases = changes.filter(({ path, before: was }) =>
    databaseOf(path) === path
      ? was.kind === 'file' && blobs.startsWith(was.hash, SQLITE_HEADER)
      : before.has(databaseOf(path)),
  );
  for (const { path: member, ignored, group } of ofDatabases) {
    for (const path of filesOfDatabase(databaseOf(member)).filter((one) => !changed.has(one))) {
      const state = before.get(path)?.state ?? ABSENT;
      changed.add(path);
      if (state.kind === 'unsaved') uncovered.push(`${path} (${state.why})`);
      else changes.push({ path, before: state, after: state, ignored, group });
    }
  }
}
