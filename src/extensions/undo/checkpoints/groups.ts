// Files that are of use only together, and so are restored together or not at all.
import { type Change, differs, foldChanges } from './change.js';

export const SQLITE_HEADER = Buffer.from('SQLite format 3\0');
const JOURNALS = ['-wal', '-shm', '-journal', '.wal'];

/** The database that a journal belongs to. Any other path stands for itself. */
export function databaseOf(path: string): string {
  const suffix = JOURNALS.find((one) => path.endsWith(one));
  return suffix ? path.slice(0, -suffix.length) : path;
}

export const filesOfDatabase = (database: string): string[] => [database, ...JOURNALS.map((one) => database + one)];

/**
 * What has to be reversed of some changes. A database comes with all of its journals, also those that did not change;
 * where one of them is `uncovered`, none comes.
 */
export function changesToReverse(changes: Change[], uncovered: string[]): Change[] {
  const folded = foldChanges(changes);
  const lost = uncovered.map((text) => text.slice(0, text.lastIndexOf(' (')));
  const journals = [...folded.map(({ path }) => path), ...lost].filter((path) => databaseOf(path) !== path);
  const databases = new Set(journals.map(databaseOf));
  const broken = new Set(lost.map(databaseOf).filter((path) => databases.has(path)));
  const changed = new Set(folded.filter(differs).map(({ path }) => databaseOf(path)));
  return folded.filter(({ path }) => changed.has(databaseOf(path)) && !broken.has(databaseOf(path)));
}

/** For each change that belongs with one of `some`, which of them that is. */
export function companionsOf(some: Change[], all: Change[]): Map<Change, Change> {
  const members = new Map<string, Change[]>();
  for (const change of all) {
    for (const key of keysOf(change)) {
      if (!members.get(key)?.push(change)) members.set(key, [change]);
    }
  }
  const found = new Map(some.map((change) => [change, change]));
  for (const [change, origin] of found) {
    for (const key of keysOf(change)) {
      for (const member of members.get(key) ?? []) if (!found.has(member)) found.set(member, origin);
      members.delete(key);
    }
  }
  return found;
}

function keysOf({ path, group, before, after }: Change): string[] {
  const ofStates = [before, after].flatMap((state) => {
    if (state.kind === 'moved') return [`moved ${state.id}`];
    return state.kind === 'file' && state.inode ? [`inode ${state.inode}`] : [];
  });
  return [`database ${databaseOf(path)}`, ...(group ? [`folder ${group}`] : []), ...ofStates];
}
