import { Refused } from '../../core/errors.js';
import type { Note, Run, RunHooks } from '../../core/extension.js';
import type { Hooks } from './hooks.js';
import { toolPayload } from './payload.js';

const MAX_HANDBACKS = 2;

/** When each hook runs in one request. `source` is set for the first request of a conversation in this process. */
export function hooksFor(run: Run, hooks: Hooks, source?: string): RunHooks {
  const notes: string[] = [];
  let [reported, handbacks] = [0, 0];

  /** Runs the hooks of the calls that have been made since, and gives all that hooks have had to say. */
  async function afterCalls(): Promise<Note | undefined> {
    for (const { call, effect, result } of run.calls.slice(reported)) {
      reported++;
      if (!effect || result.outcome !== 'ok') continue;
      const payload = { ...toolPayload(call, effect), tool_response: result.text };
      const { block, note = block } = await hooks.fire('PostToolUse', payload, [payload.tool_name, call.name], run);
      if (note) notes.push(note);
    }
    return notes.length > 0 ? { text: `From a hook:\n${notes.splice(0).join('\n')}` } : undefined;
  }

  return {
    async onStart() {
      await hooks.settleTrust(run.signal);
      const start = source ? await hooks.fire('SessionStart', { source }, [source], run) : {};
      const { block, note } = await hooks.fire('UserPromptSubmit', { prompt: run.request.text }, [], run);
      // Taken back, or the model would read it with the next request.
      if (block) run.record({ type: 'rewind', requestId: run.request.id });
      for (const text of [start.note, note]) if (text) run.tell({ text: `From a hook:\n${text}` });
      if (block) throw new Refused(`A hook blocked this request: ${block}`);
    },
    async checkCall(call, effect) {
      const payload = toolPayload(call, effect);
      const { block, note } = await hooks.fire('PreToolUse', payload, [payload.tool_name, call.name], run);
      if (block) throw new Refused(`A hook blocked this: ${block}`);
      if (note) notes.push(note);
    },
    afterCalls,
    async onAnswer() {
      const note = await afterCalls();
      if (note) run.tell(note);
      const { block } = await hooks.fire('Stop', { stop_hook_active: handbacks > 0 }, [], run);
      return block && handbacks++ < MAX_HANDBACKS
        ? { text: `From a hook:\n${block}`, problem: 'a hook objects' }
        : undefined;
    },
  };
}
