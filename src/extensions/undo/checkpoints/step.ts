import { appendFileSync, readFileSync } from 'node:fs';
import { parseJson } from '../../../core/fields.js';
import type { Change, PathState } from './change.js';
import type { IndexChange } from './git-index.js';
import type { TreeEntry } from './tree.js';

/** A step is one request, undo or redo that changed files. Its journal is a head, then records, a line each. */
export type StepHead = { at: string } & (
  | { type: 'request'; session: string; request: string; title: string }
  /** `reverts` holds the numbers of requests for an undo, and of one undo's steps for a redo. */
  | { type: 'undo' | 'redo'; reverts: number[] }
);

/** Written before a call runs, so that what it did can be worked out after a kill. */
export type CallRecord =
  | { type: 'write'; startedMs: number; before: [path: string, state: PathState][] }
  | {
      type: 'command';
      startedMs: number;
      command: string;
      /** What it was about to destroy beyond the project's tree, and the tree of that. */
      named?: { paths: string[]; tree: [string, TreeEntry][] };
    };

export interface Findings {
  changes: Change[];
  /** What changed and cannot be taken back, in words. */
  uncovered: string[];
  staged?: IndexChange[];
}

/** The paths that an undo or a redo left as they were. Unless that is `settled`, the next one asks about them. */
export interface Left {
  paths: string[];
  settled: boolean;
}

export type StepRecord =
  | CallRecord
  | ({ type: 'changes' } & Findings)
  | { type: 'end'; left?: Left }
  /** The user has moved on from what the step left. */
  | { type: 'passed' };

export type Step = StepHead &
  Required<Findings> & {
    number: number;
    ended: boolean;
    left?: Left;
    /** The call that was running when the journal stopped. */
    openCall?: CallRecord;
  };

export type RequestStep = Step & { type: 'request' };

/** The line break goes first, so that a line torn by a full disk spoils no later one. */
export function appendRecord(journal: string, record: StepRecord): void {
  appendFileSync(journal, `\n${JSON.stringify(record)}`, { mode: 0o600 });
}

/** Nothing, for a journal that was torn before it said what it is of. */
export function readStep(journal: string, number: number): Step | undefined {
  const [head, ...records] = readFileSync(journal, 'utf8').split('\n').map(parseJson) as [StepHead?, ...StepRecord[]];
  if (!head) return undefined;
  const step: Step = { ...head, number, changes: [], uncovered: [], staged: [], ended: false };
  for (const record of records.filter(Boolean)) {
    if (record.type === 'end') Object.assign(step, { ended: true, left: record.left });
    else if (record.type === 'passed') step.left = undefined;
    else if (record.type !== 'changes') step.openCall = record;
    else {
      step.openCall = undefined;
      for (const change of record.changes) step.changes.push(change);
      for (const text of record.uncovered) step.uncovered.push(text);
      for (const change of record.staged ?? []) step.staged.push(change);
    }
  }
  return step;
}
