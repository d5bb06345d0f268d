import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../../core/errors.js';
import { doubtAfterKill } from './attribution.js';
import { ABSENT, type Change, sameState } from './change.js';
import { findChanges, forecastOf } from './command-watch.js';
import { locate, namesIn, readState, statsAt } from './disk.js';
import { Snapshots } from './snapshots.js';
import { appendRecord, type CallRecord, type Findings, type Left, type RequestStep, type Step } from './step.js';
import type { Store } from './store.js';
import { loadTree } from './tree.js';

/** What an undo or a redo reverses, and the requests that this is about. */
export interface Reversal {
  steps: Step[];
  requests: RequestStep[];
}

/** What the last undo or redo left as it was. */
export interface Remainder extends Reversal, Left {
  direction: 'undo' | 'redo';
  /** The step that left it. */
  number: number;
}

/** Where a project stands after all its requests, undos and redos. */
export interface Timeline {
  /** Every request that has a checkpoint, oldest first. */
  requests: RequestStep[];
  /** Those whose changes are in place. */
  applied: RequestStep[];
  /** The undos that can be redone, oldest first. */
  undos: Reversal[];
  remainder?: Remainder;
  /** What undos and redos set out to do since the last one that reached its end. */
  unfinished: Change[];
}

export function readTimeline(store: Store): Timeline {
  const requests = new Map<number, RequestStep>();
  const undone = new Set<RequestStep>();
  let undos: Reversal[] = [];
  let unfinished: Change[] = [];
  let last: (Reversal & { step: Step & { type: 'undo' | 'redo' } }) | undefined;
  for (const step of store.steps()) {
    if (step.type === 'request') {
      if (!step.openCall && step.changes.length + step.uncovered.length === 0) continue;
      requests.set(step.number, step);
      // As in an editor, new work ends the chance to redo; but one session's work leaves another's alone.
      undos = undos.filter((undo) => undo.requests.every(({ session }) => session !== step.session));
      last = undefined;
    } else if (!step.ended) unfinished = unfinished.concat(step.changes);
    else if (step.type === 'undo') {
      const reverted = step.reverts.flatMap((number) => requests.get(number) ?? []);
      const completed = undos.find((undo) => undo.requests.some((request) => reverted.includes(request)));
      if (completed) completed.steps.push(step);
      else if (reverted.length > 0) undos.push({ steps: [step], requests: reverted });
      for (const request of reverted) undone.add(request);
      [last, unfinished] = [{ step, steps: reverted, requests: reverted }, []];
    } else {
      const undo = undos.find((other) => other.steps.some(({ number }) => step.reverts.includes(number)));
      for (const request of undo?.requests ?? []) undone.delete(request);
      undos = undos.filter((other) => other !== undo);
      const redone: Reversal | undefined = undo ?? last;
      [last, unfinished] = [redone && { ...redone, step }, []];
    }
  }
  const all = [...requests.values()];
  const remainder = last?.step.left && {
    ...last,
    ...last.step.left,
    direction: last.step.type,
    number: last.step.number,
  };
  return { requests: all, applied: all.filter((request) => !undone.has(request)), undos, unfinished, remainder };
}

export function lastApplied({ applied }: Timeline, isWanted = (_: RequestStep) => true): RequestStep {
  const step = applied.findLast(isWanted);
  if (!step) throw new UserError('There is nothing to undo: no checkpoint of this folder holds a change in place.');
  return step;
}

/** Completes the journal of a request that was killed. Throws `UserError` if it is in fact still running. */
export async function settle(store: Store, step: RequestStep): Promise<void> {
  if (step.ended && !step.openCall) return;
  const unlock = store.lockRequest(step.request);
  try {
    const journal = store.journalPath(step.number);
    if (step.openCall) {
      const { changes, uncovered } = await findingsOf(store, step.number, step.openCall);
      appendRecord(journal, { type: 'changes', changes, uncovered });
      step.changes = step.changes.concat(changes);
      step.uncovered = step.uncovered.concat(uncovered);
    }
    appendRecord(journal, { type: 'end' });
    step.ended = true;
    rmSync(store.treePath(step.number), { force: true });
  } finally {
    unlock();
  }
}

async function findingsOf(store: Store, number: number, call: CallRecord): Promise<Findings> {
  const { project, blobs } = store;
  if (call.type === 'write') {
    const drafts = draftsBeside(project, call.before.at(-1)?.[0] ?? '').map((path) => [path, ABSENT] as const);
    const changes: Change[] = [];
    for (const [path, before] of [...call.before, ...drafts]) {
      const after = await readState(locate(project, path), blobs);
      const doubt = after.kind === 'folder' ? undefined : doubtAfterKill(path, call.startedMs, store.options);
      if (before.kind !== 'unsaved' && !sameState(before, after)) changes.push({ path, before, after, doubt });
    }
    return { changes, uncovered: [] };
  }
  const before = loadTree(store.treePath(number));
  const run = { ...(await forecastOf(call.command, store)), ...call };
  const { changes, uncovered } = await findChanges(store, new Snapshots(store, blobs), before, run);
  return { changes, uncovered: before ? uncovered : ['what its last command changed (the snapshot is missing)'] };
}

/** A file tool writes a draft and then renames it, so a kill in between leaves the draft behind. */
function draftsBeside(project: string, path: string): string[] {
  const folder = locate(project, dirname(path));
  const names = statsAt(folder)?.isDirectory() ? namesIn(folder) : [];
  return names.filter((name) => /^\.lcode-\w+\.tmp$/.test(name)).map((name) => join(dirname(path), name));
}
