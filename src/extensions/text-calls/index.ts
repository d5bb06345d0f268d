import type { Extension } from '../../core/extension.js';
import { MalformedReply } from '../../core/reply.js';
import type { ExtensionContext } from '../../session/context.js';
import { findTextCalls, hasBrokenCall } from './find.js';
import { createMarkupFilter } from './markup-filter.js';
import { type Habits, untilCall } from './until-call.js';

/** All that a server's parser leaves of a call in the wrong tags. Kept, it teaches the model to write it again. */
const STRAY_TAG = /^\s*<\/?tool_\w+>\s*$/;

/** Turns a call that was written as text into a proper one, and keeps its markup off the screen. */
export function textCalls({ model }: ExtensionContext): Extension {
  const known = new Map<string, Habits>();
  return {
    watchReply(chunks, { tools, format, think }) {
      const { name, can } = model();
      const habits = known.get(name) ?? { opensThinking: can.thinking && !think ? false : undefined };
      known.set(name, habits);
      return tools.length > 0 && !format ? untilCall(chunks, tools, habits) : chunks;
    },
    filterText: (tools) => createMarkupFilter(tools).push,
    onRequest: (run) => ({
      onReply(reply) {
        const { tools } = run.conversation;
        if (reply.calls.length > 0 && !reply.cutOff) return STRAY_TAG.test(reply.text) ? { ...reply, text: '' } : reply;
        const found = findTextCalls(reply, tools);
        if (found && !reply.cutOff) {
          for (const _ of found.calls) run.repaired('text-calls');
          return { ...reply, ...found };
        }
        if (!reply.text.trim() || !(found || hasBrokenCall(reply.text, tools))) return reply;
        throw new MalformedReply(reply.cutOff ? 'cut-off' : 'bad-call');
      },
    }),
  };
}
