import { ABSENT, type Change, type PathState, parentsOf, sameState } from './change.js';
import { type Keep, locate, namesIn, readState, statsAt } from './disk.js';

/** How to take changes back. Each move's `before` is what is there now, and its `doubt` makes it a conflict. */
export function planReversal(project: string, changes: Change[], unfinished: Change[], keep: Keep): Change[] {
  const isFolder = (path: string) => statsAt(locate(project, path))?.isDirectory();
  // What is reached through a link is another file, perhaps outside the project.
  const read = (path: string) => (parentsOf(path).every(isFolder) ? readState(locate(project, path), keep) : ABSENT);
  const begun = new Map(unfinished.map((move) => [move.path, move]));
  const moves = new Map(changes.map((change) => [change.path, moveFor(change, read(change.path), begun)]));
  for (const { path, after } of [...moves.values()]) {
    for (const parent of after.kind === 'absent' ? [] : parentsOf(path)) {
      if (moves.has(parent) || isFolder(parent)) continue;
      const before = read(parent);
      const doubt = before.kind === 'absent' ? undefined : 'is no longer a folder';
      moves.set(parent, { path: parent, before, after: { kind: 'folder', mode: 0o755 }, doubt });
    }
  }
  for (const move of moves.values()) {
    const isInTheWay = !move.doubt && move.after.kind !== 'absent' && isBlocked(project, move, moves);
    if (isInTheWay) move.doubt = 'is now a folder with other files in it';
  }
  return [...moves.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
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
  const doubt = sameState(now, change.after) ? change.doubt : 'changed since';
  return { path, before: now, after: wanted, doubt, ignored };
}

/** The moves that are left when those in doubt are not made. */
export function withoutDoubtful(moves: Change[], isDoubtful: (move: Change) => boolean): Change[] {
  const walls = new Set(
    moves.flatMap((move) => (isDoubtful(move) && move.before.kind !== 'folder' ? [move.path] : [])),
  );
  return moves.filter((move) => !isDoubtful(move) && !parentsOf(move.path).some((parent) => walls.has(parent)));
}

/** Whether a folder that has to go holds something that stays. lcode never deletes a folder with its contents. */
export function isBlocked(project: string, { path, after }: Change, moves: Map<string, Change>): boolean {
  const location = locate(project, path);
  if (after.kind === 'folder' || moves.get(path)?.before.kind !== 'folder') return false;
  if (!statsAt(location)?.isDirectory()) return false;
  return namesIn(location).some((name) => {
    const inner = moves.get(`${path}/${name}`);
    return inner?.after.kind !== 'absent' || isBlocked(project, inner, moves);
  });
}
