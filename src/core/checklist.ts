import type { Entry, PlanEntry } from './entry.js';

/** The plan that is being carried out. One that two whole requests have left untouched was given up. */
export function checklistOf(entries: readonly Entry[]): PlanEntry['steps'] | undefined {
  let requests = 0;
  for (let index = entries.length - 1; index >= 0 && requests < 2; index--) {
    const entry = entries[index];
    if (entry?.type === 'plan') return entry.steps.some(({ done }) => !done) ? entry.steps : undefined;
    if (entry?.type === 'stop' && entry.status === 'done') requests++;
  }
  return undefined;
}
