import { messageOf, UserError } from '../../../core/errors.js';
import type { OnConflict, Reverted } from '../../../core/session.js';
import { applyMoves } from './apply.js';
import { type Change, differs, parentsOf, touchesFile } from './change.js';
import { reverseIndex } from './git-index.js';
import { changesToReverse } from './groups.js';
import { isBlocked, type Plan, planReversal, withoutDoubtful } from './plan.js';
import { copyOut } from './recover.js';
import { listOf } from './report.js';
import { appendRecord, type RequestStep } from './step.js';
import type { Store } from './store.js';
import { lastApplied, type Reversal, readTimeline, settle, type Timeline } from './timeline.js';

export type Direction = 'undo' | 'redo';

export interface Restored extends Omit<Reverted, 'message'> {
  direction: Direction;
  requests: RequestStep[];
  /** The step that holds what was overwritten or removed, if anything was. */
  savedIn?: number;
  /** The folder with plain copies of the user's versions. */
  backup?: string;
}

interface RestoreJob extends Reversal {
  direction: Direction;
  /** Only these, which an earlier run left as they were. */
  paths?: string[];
}

/**
 * Takes back the last request, or brings back the last that was undone, preferring those that are `wanted`.
 * What the previous run left out comes first. Gives nothing when the user backs out.
 */
export function restoreLast(
  store: Store,
  direction: Direction,
  resolve: OnConflict,
  wanted = (_: RequestStep) => true,
) {
  return exclusively(store, () => {
    const timeline = readTimeline(store);
    const { remainder, undos } = timeline;
    const isDue = remainder?.direction === direction && (!remainder.settled || resolve === 'overwrite');
    if (isDue && remainder.requests.some(wanted)) return reverse(store, remainder, timeline, resolve);
    if (direction === 'undo') return undoSettled(store, (now) => [lastApplied(now, wanted)], resolve);
    const undo = undos.findLast(({ requests }) => requests.some(wanted)) ?? undos.at(-1);
    if (!undo) throw new UserError('There is nothing to redo.');
    return reverse(store, { ...undo, direction }, timeline, resolve);
  });
}

/** Takes back the requests that `choose` picks, all at once. */
export function undo(store: Store, choose: (timeline: Timeline) => RequestStep[], resolve: OnConflict) {
  return exclusively(store, () => undoSettled(store, choose, resolve));
}

async function undoSettled(store: Store, choose: (timeline: Timeline) => RequestStep[], resolve: OnConflict) {
  let timeline: Timeline;
  let requests: RequestStep[];
  // A killed request can turn out to have changed nothing, and then the choice is another.
  do {
    timeline = readTimeline(store);
    requests = choose(timeline);
    for (const request of requests) await settle(store, request);
  } while (requests.some(({ changes, uncovered }) => changes.length + uncovered.length === 0));
  return reverse(store, { direction: 'undo', steps: requests, requests }, timeline, resolve);
}

async function exclusively<T>(store: Store, work: () => Promise<T>): Promise<T> {
  const unlock = store.lock('restore', "This folder's undo history");
  try {
    store.prepare();
    return await work();
  } finally {
    unlock();
  }
}

async function reverse(
  store: Store,
  job: RestoreJob,
  timeline: Timeline,
  resolve: OnConflict,
): Promise<Restored | undefined> {
  const { direction, steps, requests, paths } = job;
  // From here on, --force is the answer to this run's question and no longer to the last one's.
  if (timeline.remainder && !paths) appendRecord(store.journalPath(timeline.remainder.number), { type: 'passed' });
  const neverCovered = steps.flatMap((step) => step.uncovered);
  const due = paths && new Set(paths.flatMap((path) => [path, ...parentsOf(path)]));
  const changes = changesToReverse(
    steps.flatMap((step) => step.changes),
    neverCovered,
  ).filter(({ path }) => due?.has(path) ?? true);
  const plan = () => planReversal(store.project, changes, timeline.unfinished, store.blobs);
  const agreed = await agreeOn(plan, resolve, (move) => Boolean(paths) || !move.ignored);
  if (!agreed) return undefined;
  const moves = agreed.choice === 'overwrite' ? agreed.moves : withoutDoubtful(agreed.moves);
  await checkPossible(store, moves);

  const number = store.addStep({ type: direction, at: new Date().toISOString(), reverts: steps.map((s) => s.number) });
  const journal = store.journalPath(number);
  const made = moves.filter(differs);
  const backup = copyOut(
    store,
    number,
    made.filter((move) => move.doubt),
  )?.folder;
  appendRecord(journal, {
    type: 'changes',
    changes: moves.map(({ doubt: _, twin: __, ...move }) => move),
    uncovered: [],
  });
  await applyMoves(store.project, moves, store.blobs).catch((error) => {
    throw new UserError(`The ${direction} stopped part-way (${messageOf(error)}). Put that right, and run it again.`);
  });
  const uncovered = [...new Set([...neverCovered, ...agreed.uncovered])];
  try {
    const restored = new Set(made.map(({ path }) => path));
    const indexChanges = steps.flatMap((step) => step.staged);
    const staged = reverseIndex(indexChanges, restored, direction === 'undo', store.options);
    appendRecord(journal, { type: 'changes', changes: [], uncovered: [], staged });
  } catch (error) {
    uncovered.push(`git's index (${messageOf(error)})`);
  }
  const moved = new Set(moves);
  const left = agreed.moves.filter((move) => !moved.has(move));
  const kept = left.filter(differs);
  // A log changes all the time, and is worth no second question.
  const settled = agreed.choice === 'keep' || kept.every(({ path }) => /\.log$|(^|\/)logs?\//.test(path));
  appendRecord(journal, {
    type: 'end',
    left: kept.length > 0 ? { paths: left.map(({ path }) => path), settled } : undefined,
  });

  const pathsOf = (some: Change[]) => some.filter(touchesFile).map(({ path }) => path.toWellFormed());
  const leavesFile = ({ after }: Change) => after.kind !== 'absent' && after.kind !== 'folder';
  return {
    direction,
    requests,
    written: pathsOf(made.filter(leavesFile)),
    removed: pathsOf(made.filter((move) => !leavesFile(move))),
    kept: pathsOf(kept),
    uncovered,
    savedIn: made.some(({ before }) => before.kind === 'file' || before.kind === 'link') ? number : undefined,
    backup,
  };
}

/** Ignored files that are in doubt stay as they are, so they alone need not hold up the rest with a question. */
async function agreeOn(makePlan: () => Promise<Plan>, resolve: OnConflict, raisesQuestion: (move: Change) => boolean) {
  let plan = await makePlan();
  let choice = typeof resolve === 'string' ? resolve : undefined;
  let named = new Set<string>();
  const doubtful = () => plan.moves.filter((move) => move.doubt && differs(move));
  while (typeof resolve !== 'string' && doubtful().some((move) => raisesQuestion(move) && !named.has(move.path))) {
    const conflicts = doubtful().map(({ path, doubt = '' }) => ({ path, why: doubt }));
    choice = await resolve(conflicts);
    if (!choice) return undefined;
    // An answer takes time and covers only the files that were named, so look again.
    named = new Set(conflicts.map(({ path }) => path));
    plan = await makePlan();
  }
  return { ...plan, choice };
}

/** Finds out before the first write what would stop a later one. */
async function checkPossible({ project, blobs }: Store, moves: Change[]): Promise<void> {
  const byPath = new Map(moves.map((move) => [move.path, move]));
  const refuse = (atFault: Change[], fault: (paths: string) => string): void => {
    if (atFault.length > 0)
      throw new UserError(`Nothing was changed: ${fault(listOf(atFault.map(({ path }) => path)))}.`);
  };
  const damaged: Change[] = [];
  for (const move of moves)
    if (move.after.kind === 'file' && !(await blobs.isSound(move.after.hash))) damaged.push(move);
  refuse(damaged, (paths) => `the saved copy of ${paths} is missing or damaged`);
  refuse(
    moves.filter(({ before }) => before.kind === 'unsaved'),
    (paths) =>
      `lcode cannot keep a copy of ${paths}. Make it readable, free some disk space or move it away, and try again`,
  );
  refuse(
    moves.filter((move) => differs(move) && isBlocked(project, move, byPath)),
    (paths) => `other files are in the way of ${paths}. Move them, and try again`,
  );
}
