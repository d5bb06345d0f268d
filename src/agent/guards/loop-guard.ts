import type { ToolCall } from '../../core/conversation.js';
import type { ResultEntry } from '../../core/entry.js';

const WARN_AT = 3;
const STOP_AT = 5;
/** The durations and clock times in a command's output differ between runs that are otherwise the same. */
const TIMINGS = /\d+[.:]\d+|\d+ ?ms\b/g;

export const LOOP_WARNING =
  'You have made this same call before, with the same result. Do not repeat it: do something else, or give your final answer.';

/** Notices calls that repeat or cycle. A new change to the project makes every earlier call worth making again. */
export class LoopGuard {
  readonly #seen = new Map<string, { times: number; changes: boolean }>();
  #repeatsInARow = 0;
  /** The last call, if it was a file change. */
  #lastChange: string | undefined;

  /** `redone`: it sent the change that it had just made, as a model does that has finished and does not know it. */
  see(call: ToolCall, result: ResultEntry): 'fine' | 'redone' | 'fails-again' | 'warn' | 'stuck' {
    const made = JSON.stringify([call.name, call.arguments]);
    const redone = made === this.#lastChange && !result.changed;
    this.#lastChange = result.diff !== undefined && result.changed ? made : undefined;
    const key = made + result.text.replace(TIMINGS, '');
    const seen = this.#seen.get(key) ?? { times: 0, changes: Boolean(result.changed) };
    if (seen.times === 0 && seen.changes) {
      // Changes themselves stay on record, because an edit and its reversal also make a cycle.
      for (const [earlier, { changes }] of this.#seen) if (!changes) this.#seen.delete(earlier);
    }
    this.#repeatsInARow = seen.times ? this.#repeatsInARow + 1 : 0;
    this.#seen.set(key, { ...seen, times: seen.times + 1 });
    const times = Math.min(seen.times, this.#repeatsInARow) + 1;
    if (times >= WARN_AT) return times >= STOP_AT ? 'stuck' : 'warn';
    if (redone) return 'redone';
    return times > 1 && result.outcome === 'failed' ? 'fails-again' : 'fine';
  }
}
