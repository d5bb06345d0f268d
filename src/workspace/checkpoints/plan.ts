import { ABSENT, type Change, type PathState, parentsOf, sameState } from './change.js';
import { directStats, type Keep, locate, namesIn, readState } from './disk.js';

/** How to take changes back. Each move's `before` is what is there now, and its `doubt` makes it a conflict. */
export function planReversal(project: string, changes: Change[], unfinished: Change[], keep: Keep): Change[] {
  const read = (path: string) => (directStats(project, path) ? readState(locate(project, path), keep) : ABSENT);
  const begun = new Map(unfinished.map((move) => [move.path, move]));
  const moves = new Map(changes.map((change) => [change.path, moveFor(change, read(change.path), begun)]));
  for (const move of [...moves.values()].filter(({ after }) => after.kind !== 'absent')) {
    for (const parent of parentsOf(move.path)) {
      const planned = moves.get(parent)?.after.kind ?? 'absent';
      if (planned !== 'absent') continue;
      if (directStats(project, parent)?.isDirectory()) moves.delete(parent);
      else moves.set(parent, makeFolder(parent, read(parent)));
    }
  }
  for (const move of moves.values()) {
    if (isBlocked(project, move, moves)) move.doubt ??= 'other files are in its way';
  }
  return [...moves.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

function makeFolder(path: string, before: PathState): Change {
  const doubt = before.kind === 'absent' ? undefined : 'is no longer a folder';
  return { path, before, after: { kind: 'folder', mode: 0o755 }, doubt };
}

function moveFor(change: Change, now: PathState, begun: Map<string, Change>): Change {
  const { path, before: wanted, ignored } = change;
  const earlier = begun.get(path);
  // A move that was cut short left the path as wanted, or cleared for it, or as a folder still without its mode.
  if (earlier && sameState(earlier.after, wanted)) {
    const isCleared = now.kind === 'absent' && earlier.before.kind !== wanted.kind;
    const isUnderWay = isCleared || sameState(now, wanted) || (now.kind === 'folder' && wanted.kind === 'folder');
    if (isUnderWay) return { path, before: earlier.before, after: wanted };
  }
  if (sameState(now, wanted)) return { path, before: now, after: wanted };
  if (now.kind === 'unsaved') return { path, before: now, after: wanted, doubt: `is now ${now.why}`, ignored };
  const doubt = sameState(now, change.after) ? change.doubt : 'changed since';
  return { path, before: now, after: wanted, doubt, ignored };
}

/** The moves that are left when those in doubt are not made. */
export function withoutDoubtful(moves: Change[]): Change[] {
  const walls = new Set(moves.flatMap(({ path, before, doubt }) => (doubt && before.kind !== 'folder' ? [path] : [])));
  return moves.filter(({ path, doubt }) => !doubt && !parentsOf(path).some((parent) => walls.has(parent)));
}

/** Whether a file or link cannot go where it should. lcode never deletes a folder with its contents. */
export function isBlocked(project: string, { path, after }: Change, moves: Map<string, Change>): boolean {
  if (after.kind === 'absent') return false;
  if (parentsOf(path).some((parent) => (moves.get(parent)?.after.kind ?? 'folder') !== 'folder')) return true;
  return after.kind !== 'folder' && holdsWhatStays(project, path, moves);
}

function holdsWhatStays(project: string, path: string, moves: Map<string, Change>): boolean {
  if (!directStats(project, path)?.isDirectory()) return false;
  return namesIn(locate(project, path)).some((name) => {
    const inner = `${path}/${name}`;
    return moves.get(inner)?.after.kind !== 'absent' || holdsWhatStays(project, inner, moves);
  });
}
