import type { Extension } from '../../core/extension.js';
import { resolveCall } from './resolve-call.js';

/** Resolves other agents' names for tools and arguments, and wrong types, against the schemas. */
export function aliases(): Extension {
  return {
    onRequest: (run) => ({
      onReply(reply) {
        const calls = reply.calls.map((call) => ({ id: call.id, ...resolveCall(call, run.conversation.tools) }));
        for (const { repaired } of calls) if (repaired) run.repaired('aliases');
        return { ...reply, calls };
      },
    }),
  };
}
