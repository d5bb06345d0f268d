import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, UserError } from '../../core/errors.js';
import { applyMoves, put } from './apply.js';
import { type Change, netChanges, sameState, touchesFile } from './change.js';
import { locate } from './disk.js';
import { listOf } from './list-of.js';
import { isBlocked, planReversal, withoutDoubtful } from './plan.js';
import { appendRecord, type RequestStep, type Step } from './step.js';
import type { Store } from './store.js';
import { readTimeline, settle, type Timeline, type Undo } from './timeline.js';

export interface Conflict {
  path: string;
  why: string;
}

/** What to do with files that may hold the user's work. */
type Choice = 'keep' | 'overwrite';

/** A choice made beforehand, or a way to ask for one. To give none leaves every file as it is. */
export type Resolve = Choice | ((conflicts: Conflict[]) => Promise<Choice | undefined>);

export interface Restored {
  direction: 'undo' | 'redo';
  requests: RequestStep[];
  /** Files only, not folders. */
  written: string[];
  removed: string[];
  kept: string[];
  uncovered: string[];
  /** The folder with the user's versions of the files that were overwritten. */
  backup?: string;
}

/** Takes back the requests that `choose` picks, all at once. Gives nothing when the user backs out. */
export function undo(store: Store, choose: (timeline: Timeline) => RequestStep[], resolve: Resolve) {
  return exclusively(store, async (): Promise<Restored | undefined> => {
    let timeline: Timeline;
    let requests: RequestStep[];
    // A killed request can turn out to have changed nothing, and then the choice is another.
    do {
      timeline = readTimeline(store);
      requests = choose(timeline);
      for (const request of requests) await settle(store, request);
    } while (requests.some(({ changes, uncovered }) => changes.length + uncovered.length === 0));
    return reverse(store, { direction: 'undo', steps: requests, requests, timeline }, resolve);
  });
}

export function redo(store: Store, choose: (timeline: Timeline) => Undo, resolve: Resolve) {
  return exclusively(store, () => {
    const timeline = readTimeline(store);
    const { step, requests } = choose(timeline);
    return reverse(store, { direction: 'redo', steps: [step], requests, timeline }, resolve);
  });
}

async function exclusively<T>(store: Store, work: () => Promise<T>): Promise<T> {
  const unlock = store.options.lock('restore', "This folder's undo history");
  try {
    store.prepare();
    return await work();
  } finally {
    unlock();
  }
}

interface Reversal {
  direction: 'undo' | 'redo';
  steps: Step[];
  requests: RequestStep[];
  timeline: Timeline;
}

async function reverse(store: Store, reversal: Reversal, resolve: Resolve): Promise<Restored | undefined> {
  const { direction, steps, requests, timeline } = reversal;
  const changes = netChanges(steps.flatMap((step) => step.changes));
  const plan = () => planReversal(store.project, changes, timeline.unfinished, (bytes) => store.blobs.put(bytes));
  const agreed = await agreeOn(plan, resolve);
  if (!agreed) return undefined;
  const { planned, moves } = agreed;
  checkPossible(store, moves);

  const number = store.addStep({ type: direction, at: new Date().toISOString(), reverts: steps.map((s) => s.number) });
  const made = moves.filter(({ before, after }) => !sameState(before, after));
  const backup = backUp(
    store,
    number,
    made.filter((move) => move.doubt),
  );
  const recorded = made.map(({ doubt: _, ...move }) => move);
  appendRecord(store.journalPath(number), { type: 'changes', changes: recorded, uncovered: [] });
  try {
    applyMoves(store.project, moves, store.blobs);
  } catch (error) {
    throw new UserError(`The ${direction} stopped part-way (${messageOf(error)}). Put that right, and run it again.`);
  }
  appendRecord(store.journalPath(number), { type: 'end' });

  const pathsOf = (some: Change[]) => some.filter(touchesFile).map(({ path }) => path.toWellFormed());
  const leavesFile = ({ after }: Change) => after.kind === 'file' || after.kind === 'link';
  const moved = new Set(moves);
  return {
    direction,
    requests,
    written: pathsOf(made.filter(leavesFile)),
    removed: pathsOf(made.filter((move) => !leavesFile(move))),
    kept: pathsOf(planned.filter((move) => !moved.has(move))),
    uncovered: [...new Set(steps.flatMap((step) => step.uncovered))],
    backup,
  };
}

async function agreeOn(plan: () => Change[], resolve: Resolve) {
  let planned = plan();
  let choice = typeof resolve === 'string' ? resolve : undefined;
  let named = new Set<string>();
  // Logs and build products change all the time, so they alone are worth no question: they stay as they are.
  while (typeof resolve !== 'string' && planned.some((move) => move.doubt && !move.ignored && !named.has(move.path))) {
    const conflicts = planned.flatMap(({ path, doubt }) => (doubt ? [{ path, why: doubt }] : []));
    choice = await resolve(conflicts);
    if (!choice) return undefined;
    // An answer takes time and covers only the files that were named, so look again.
    named = new Set(conflicts.map(({ path }) => path));
    planned = plan();
  }
  return { planned, moves: choice === 'overwrite' ? planned : withoutDoubtful(planned) };
}

/** Finds out before the first write what would stop a later one. */
function checkPossible({ project, blobs }: Store, moves: Change[]): void {
  const byPath = new Map(moves.map((move) => [move.path, move]));
  const refuseIf = (isAtFault: (move: Change) => boolean, fault: string): void => {
    const paths = moves.filter(isAtFault).map(({ path }) => path);
    if (paths.length > 0) throw new UserError(`Nothing was changed: ${fault.replace('%s', () => listOf(paths))}.`);
  };
  refuseIf(
    ({ after }) => after.kind === 'file' && !blobs.get(after.hash),
    'the saved copy of %s is missing or damaged',
  );
  refuseIf(
    ({ before }) => before.kind === 'unsaved',
    'lcode cannot keep a copy of %s. Make it readable or move it away, and try again',
  );
  refuseIf((move) => isBlocked(project, move, byPath), 'other files are in the way of %s. Move them, and try again');
}

/** Plain copies outlast the chance to redo, and need no lcode to be read. */
function backUp(store: Store, number: number, overwritten: Change[]): string | undefined {
  const files = overwritten.filter(({ before }) => before.kind === 'file');
  if (files.length === 0) return undefined;
  const folder = store.path('overwritten', String(number));
  for (const { path, before } of files) {
    const inside = path.replaceAll('../', '_/');
    mkdirSync(locate(folder, dirname(inside)), { recursive: true, mode: 0o700 });
    put(folder, inside, before.kind === 'file' ? { ...before, mode: 0o600 } : before, store.blobs);
  }
  return folder;
}
