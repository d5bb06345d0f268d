import type { Entry } from '../../core/entry.js';
import { type Cut, cutOf } from '../history.js';

export interface Room {
  /** The tokens that the conversation would take under a cut. */
  tokens(cut: Cut): number;
  /** The fill to get down to, if that is possible without touching the latest step. */
  target: number;
  /** The fill that must not be reached. */
  limit: number;
  /** Text as long as the longest summary. */
  summaryStandIn: string;
}

/** Where the newest step begins. All before it has been sent, and so is in the server's cache. */
export function latestStep(entries: readonly Entry[]): number {
  return Math.max(
    0,
    entries.findLastIndex(({ type }) => type === 'reply' || type === 'request'),
  );
}

/** The mildest cut that makes room. One that needs a new summary holds the stand-in for it. */
export function planCut(entries: readonly Entry[], { tokens, target, limit, summaryStandIn }: Room): Cut {
  const current = cutOf(entries);
  const steps = entries.flatMap(({ type }, index) => (type === 'reply' || type === 'request' ? [index] : []));
  const pruned = (before: number): Cut => ({ ...current, pruneBefore: Math.max(before, current.pruneBefore) });
  const summarised = (before: number): Cut => ({ ...pruned(before), summary: { text: summaryStandIn, before } });
  const newSteps = steps.filter((index) => index > (current.summary?.before ?? (steps[0] as number)));

  const reachesTarget = (cut: Cut): boolean => tokens(cut) <= target;
  // What the request has read is still needed, so the model takes notes before that goes.
  const request = entries.findLastIndex(({ type }) => type === 'request');
  const firstRead = entries.findIndex(
    (entry, index) => index > request && index >= current.pruneBefore && isReading(entry),
  );
  const spendable = steps.filter((index) => firstRead < 0 || index <= firstRead);
  const mild = firstThat(spendable.map(pruned), reachesTarget) ?? firstThat(newSteps.map(summarised), reachesTarget);
  if (mild) return mild;

  const keepingLatest = [pruned(latestStep(entries)), ...newSteps.slice(-1).map(summarised)];
  const best = keepingLatest.reduce((a, b) => (tokens(b) < (firstRead < 0 ? tokens(a) : limit) ? b : a));
  const harsher = [best, { ...best, pruneBefore: entries.length }];
  return harsher.find((cut) => tokens(cut) < limit) ?? summarised(entries.length);
}

const isReading = (entry: Entry): boolean =>
  entry.type === 'result' && !entry.changed && !entry.tests && entry.text.length > 1000;

/** A binary search: each cut frees at least as much as the one before it. */
function firstThat(cuts: Cut[], holds: (cut: Cut) => boolean): Cut | undefined {
  let [low, high] = [0, cuts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(cuts[middle] as Cut)) high = middle;
    else low = middle + 1;
  }
  return cuts[low];
}
