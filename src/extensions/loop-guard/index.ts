import type { ToolCall } from '../../core/conversation.js';
import type { Effect } from '../../core/effect.js';
import type { Advice, Extension, MadeCall } from '../../core/extension.js';

const WARN_AT = 3;
const STOP_AT = 5;
/** The durations and clock times in a command's output differ between runs that are otherwise the same. */
const TIMINGS = /\d+[.:]\d+|\d+ ?ms\b/g;
const WARNING =
  'You have made this same call before, with the same result. Do not repeat it: do something else, or give your final answer.';
const SKIPPED = 'Not run again: you made this same call earlier in this reply.';

const keyOf = (call: ToolCall): string => JSON.stringify([call.name, call.arguments]);

/** Notices calls that repeat or cycle. A new change to the project makes every earlier call worth making again. */
export function loopGuard(): Extension {
  const seen = new Map<string, { times: number; changes: boolean; callId: string }>();
  let repeatsInARow = 0;
  /** The calls of this reply since the last one that could change anything, that one included. */
  let recent: string[] = [];

  /** How often this call has now given this result, with nothing new in between. */
  function timesMade({ call, result }: MadeCall): number {
    const key = keyOf(call) + result.text.replace(TIMINGS, '');
    const { times = 0, changes = Boolean(result.changed) } = seen.get(key) ?? {};
    // Changes themselves stay on record, because an edit and its reversal also make a cycle.
    if (times === 0 && changes) for (const [earlier, record] of seen) if (!record.changes) seen.delete(earlier);
    repeatsInARow = times ? repeatsInARow + 1 : 0;
    seen.set(key, { times: times + 1, changes, callId: call.id });
    return Math.min(times, repeatsInARow) + 1;
  }

  function beforeCall(call: ToolCall, effect: Effect): string | undefined {
    if (recent.includes(keyOf(call))) return SKIPPED;
    recent = [...(effect.kind === 'read' ? recent : []), keyOf(call)];
    return undefined;
  }

  function afterCalls(calls: readonly MadeCall[]): Advice | undefined {
    recent = [];
    const times =
      calls
        .filter(({ polled, result }) => !polled && result.text !== SKIPPED)
        .map(timesMade)
        .at(-1) ?? 0;
    if (times >= STOP_AT) return { stuck: 'The model kept making the same calls, with nothing changed.' };
    return times >= WARN_AT ? { text: WARNING } : undefined;
  }

  return {
    onRequest() {
      seen.clear();
      recent = [];
      return { beforeCall, afterCalls };
    },
    // To read again what was dropped is no repeat.
    onCompaction(dropped) {
      const ids = new Set(dropped.map((entry) => entry.type === 'result' && entry.callId));
      for (const [key, { callId }] of seen) if (ids.has(callId)) seen.delete(key);
    },
  };
}
