import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../core/errors.js';
import { doubtAfterKill, findChanges } from './attribution.js';
import { ABSENT, type Change, sameState } from './change.js';
import { type Keep, locate, namesIn, readState, statsAt } from './disk.js';
import { Snapshots } from './snapshots.js';
import { appendRecord, type CallRecord, type Findings, type RequestStep, type Step } from './step.js';
import type { Store } from './store.js';
import { loadTree } from './tree.js';

export interface Undo {
  step: Step;
  requests: RequestStep[];
}

/** Where a project stands after all its requests, undos and redos. */
export interface Timeline {
  /** Every request that has a checkpoint, oldest first. */
  requests: RequestStep[];
  /** Those whose changes are in place. */
  applied: RequestStep[];
  /** The undos that can be redone, oldest first. */
  undos: Undo[];
  /** What undos and redos set out to do since the last one that reached its end. */
  unfinished: Change[];
}

export function readTimeline(store: Store): Timeline {
  const requests = new Map<number, RequestStep>();
  const undone = new Set<RequestStep>();
  let undos: Undo[] = [];
  let unfinished: Change[] = [];
  for (const step of store.steps()) {
    if (step.type === 'request') {
      if (!step.openCall && step.changes.length + step.uncovered.length === 0) continue;
      requests.set(step.number, step);
      // As in an editor, new work ends the chance to redo; but one session's work leaves another's alone.
      undos = undos.filter((undo) => undo.requests.every(({ session }) => session !== step.session));
    } else if (!step.ended) unfinished = unfinished.concat(step.changes);
    else if (step.type === 'undo') {
      const reverted = step.reverts.flatMap((number) => requests.get(number) ?? []);
      for (const request of reverted) undone.add(request);
      if (reverted.length > 0) undos.push({ step, requests: reverted });
      unfinished = [];
    } else {
      const undo = undos.find((other) => step.reverts.includes(other.step.number));
      for (const request of undo?.requests ?? []) undone.delete(request);
      undos = undos.filter((other) => other !== undo);
      unfinished = [];
    }
  }
  const all = [...requests.values()];
  return { requests: all, applied: all.filter((request) => !undone.has(request)), undos, unfinished };
}

export function lastApplied({ applied }: Timeline, isWanted = (_: RequestStep) => true): RequestStep {
  const step = applied.findLast(isWanted);
  if (!step) throw new UserError('There is nothing to undo: no checkpoint of this folder holds a change in place.');
  return step;
}

export function lastUndo({ undos }: Timeline): Undo {
  const undo = undos.at(-1);
  if (!undo) throw new UserError('There is nothing to redo.');
  return undo;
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
  const { project } = store;
  const keep: Keep = (bytes) => store.blobs.put(bytes);
  if (call.type === 'write') {
    const drafts = draftsBeside(project, call.before.at(-1)?.[0] ?? '').map((path) => [path, ABSENT] as const);
    const changes = [...call.before, ...drafts].map(([path, before]): Change => {
      const after = readState(locate(project, path), keep);
      const doubt = after.kind === 'folder' ? undefined : doubtAfterKill(project, path, call.startedMs);
      return { path, before, after, doubt };
    });
    const isCovered = ({ before, after }: Change) => before.kind !== 'unsaved' && !sameState(before, after);
    return { changes: changes.filter(isCovered), uncovered: [] };
  }
  const before = loadTree(store.treePath(number));
  if (!before) return { changes: [], uncovered: ['what its last command changed (the snapshot is missing)'] };
  return findChanges(before, await new Snapshots(store, keep).takeAfter(before), { project, ...call });
}

/** A file tool writes a draft and then renames it, so a kill in between leaves the draft behind. */
function draftsBeside(project: string, path: string): string[] {
  const folder = locate(project, dirname(path));
  const names = statsAt(folder)?.isDirectory() ? namesIn(folder) : [];
  return names.filter((name) => /^\.lcode-\w+\.tmp$/.test(name)).map((name) => join(dirname(path), name));
}
