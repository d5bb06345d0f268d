import { readdirSync, rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { foldChanges, type PathState } from './change.js';
import { MIB, statsAt } from './disk.js';
import type { Step } from './step.js';
import type { Store } from './store.js';
import { loadTree } from './tree.js';

const HOUR_MS = 3_600_000;
const STORE_LIMITS = { ageMs: 30 * 24 * HOUR_MS, steps: 500, bytes: 2048 * MIB };
/** Another lcode may be about to refer to a copy that it has just made. */
const GRACE_MS = 600_000;

/** Holds the store to its limits, once an hour or when it has grown much. The date of its mark tells when that was. */
export function pruneIfDue(store: Store, limits = STORE_LIMITS): void {
  const mark = store.path('format.json');
  if (ageOf(mark) < HOUR_MS && store.blobs.bytesAdded < limits.bytes) return;
  store.blobs.bytesAdded = 0;
  const steps = store.steps();
  utimesSync(mark, new Date(), new Date());
  const needed = new Set(hashesIn(statesInTree(store)));
  let bytes = 0;
  let isFull = false;
  for (const [index, step] of steps.toReversed().entries()) {
    const added = [...new Set(hashesIn(statesIn(store, step)))].filter((hash) => !needed.has(hash));
    bytes += added.reduce((sum, hash) => sum + store.blobs.sizeOf(hash), 0);
    const age = ageOf(store.journalPath(step.number));
    // The last step stays whatever its size, and so does one that another lcode may still be writing.
    // An undo holds the only copy of what it overwrote, so it goes by age alone.
    const isSpared = index === 0 || step.type !== 'request' || (!step.ended && age < 24 * HOUR_MS);
    isFull ||= index >= limits.steps || bytes > limits.bytes;
    if (age > limits.ageMs || (isFull && !isSpared)) store.removeStep(step.number);
    else for (const hash of added) needed.add(hash);
  }
  for (const hash of store.blobs.hashes()) {
    const path = store.blobs.pathOf(hash);
    if (!needed.has(hash) && ageOf(path) > GRACE_MS) rmSync(path, { force: true });
  }
  removeAbandonedStores(dirname(store.options.folder), limits.ageMs + HOUR_MS);
}

function removeAbandonedStores(parent: string, maxAgeMs: number): void {
  for (const name of readdirSync(parent)) {
    const isOld = ['format.json', 'steps', 'blobs'].every((part) => ageOf(join(parent, name, part)) > maxAgeMs);
    if (isOld) rmSync(join(parent, name), { recursive: true, force: true });
  }
}

/** Zero for what is not there. */
function ageOf(path: string): number {
  const stats = statsAt(path);
  return stats ? Date.now() - stats.mtimeMs : 0;
}

function statesIn(store: Store, { changes, openCall, number }: Step): PathState[] {
  const states = foldChanges(changes).flatMap(({ before, after }) => [before, after]);
  if (!openCall) return states;
  if (openCall.type === 'write') return states.concat(openCall.before.map(([, was]) => was));
  return states.concat(statesInTree(store, number), openCall.named?.tree.map(([, { state }]) => state) ?? []);
}

function statesInTree(store: Store, step?: number): PathState[] {
  return Array.from(loadTree(store.treePath(step))?.values() ?? [], ({ state }) => state);
}

function hashesIn(states: PathState[]): string[] {
  return states.flatMap((state) => (state.kind === 'file' ? [state.hash] : []));
}
