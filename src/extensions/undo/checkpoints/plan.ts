import { ABSENT, type Change, differs, type PathState, parentsOf, sameState } from './change.js';
import { directStats, identityOf, type Keeper, locate, namesIn, readState } from './disk.js';
import { companionsOf } from './groups.js';

export interface Plan {
  /** Sorted by path. Each one's `before` is what is there now, and its `doubt` makes it a conflict. */
  moves: Change[];
  /** What cannot be put back, in words. */
  uncovered: string[];
}

/** How to take changes back. All that is there now gets its copy as it is read. */
export async function planReversal(
  project: string,
  changes: Change[],
  unfinished: Change[],
  keeper: Keeper,
): Promise<Plan> {
  const inTransit = new Map<string, PathState>();
  for (const { path, before, after } of changes) {
    const stats = directStats(project, path);
    const moved = [before, after].find((state) => state.kind === 'moved' && stats && state.id === identityOf(stats));
    if (moved) inTransit.set(path, moved);
  }
  async function read(path: string): Promise<PathState> {
    // What lies in a folder that moves goes along with it.
    const stats = parentsOf(path).some((parent) => inTransit.has(parent)) ? undefined : directStats(project, path);
    return inTransit.get(path) ?? (stats ? readState(locate(project, path), keeper, stats) : ABSENT);
  }
  const begun = new Map(unfinished.map((move) => [move.path, move]));
  const moves = new Map<string, Change>();
  for (const change of changes) {
    const move = moveFor(change, await read(change.path), begun);
    moves.set(change.path, { ...move, ignored: change.ignored, group: change.group, twin: change.twin });
  }
  for (const move of [...moves.values()].filter(({ after }) => after.kind !== 'absent')) {
    for (const parent of parentsOf(move.path)) {
      const planned = moves.get(parent)?.after.kind ?? 'absent';
      if (planned !== 'absent') continue;
      const isUnderMoved = parentsOf(parent).some((outer) => inTransit.has(outer));
      if (!isUnderMoved && directStats(project, parent)?.isDirectory()) moves.delete(parent);
      else moves.set(parent, makeFolder(parent, await read(parent)));
    }
  }
  const uncovered = dropLostMoves(moves);
  for (const move of moves.values()) {
    if (differs(move) && isBlocked(project, move, moves)) move.doubt ??= 'other files are in its way';
  }
  const all = [...moves.values()];
  for (const [move, { path }] of companionsOf(
    all.filter(({ doubt }) => doubt),
    all,
  ))
    move.doubt ??= `belongs with ${path}`;
  return { moves: all.sort((a, b) => (a.path < b.path ? -1 : 1)), uncovered };
}

/** What has no copy can go back only while it is where it was moved to. Without it, the rest of its group stays too. */
function dropLostMoves(moves: Map<string, Change>): string[] {
  const all = [...moves.values()];
  const present = new Set(all.map(({ before }) => before.kind === 'moved' && before.id));
  const lost = all.filter(({ after }) => after.kind === 'moved' && !present.has(after.id));
  for (const { path } of companionsOf(lost, all).keys()) moves.delete(path);
  return lost.map(({ path }) => `${path} (no longer as it was when it was moved)`);
}

function makeFolder(path: string, before: PathState): Change {
  const doubt = before.kind === 'absent' ? undefined : 'is no longer a folder';
  return { path, before, after: { kind: 'folder', mode: 0o755 }, doubt };
}

function moveFor(change: Change, now: PathState, begun: Map<string, Change>): Change {
  const { path, before: wanted } = change;
  const earlier = begun.get(path);
  // A move that was cut short left the path as wanted, or cleared for it, or as a folder still without its mode.
  if (earlier && sameState(earlier.after, wanted)) {
    const isCleared = now.kind === 'absent' && earlier.before.kind !== wanted.kind;
    const isUnderWay = isCleared || sameState(now, wanted) || (now.kind === 'folder' && wanted.kind === 'folder');
    if (isUnderWay) return { path, before: earlier.before, after: wanted };
  }
  if (sameState(now, wanted)) return { path, before: now, after: wanted };
  if (now.kind === 'unsaved') return { path, before: now, after: wanted, doubt: `is now ${now.why}` };
  const doubt = sameState(now, change.after) ? change.doubt : 'changed since';
  return { path, before: now, after: wanted, doubt };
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
