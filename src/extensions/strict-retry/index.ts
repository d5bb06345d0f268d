import { callFormat } from '../../agent/stream/prompted-tools.js';
import type { Extension } from '../../core/extension.js';
import type { ExtensionContext } from '../../session/context.js';

/** A small model repeats a malformed call whatever it is told, so its next reply is held to any valid call, or an answer. */
export function strictRetry({ model }: ExtensionContext): Extension {
  return {
    onRequest(run) {
      let isDue = false;
      return {
        onMalformed({ kind }) {
          isDue = kind === 'bad-call' || kind === 'empty';
        },
        afterCalls(calls) {
          isDue = calls.some(({ invalid }) => invalid);
          return undefined;
        },
        beforeReply() {
          const { tools } = run.conversation;
          // An outside schema may not compile to a grammar, and to leave it out would take a tool away.
          const applies = isDue && model().can.formatWithTools && !tools.some(({ external }) => external);
          isDue = false;
          if (!applies) return undefined;
          run.repaired('strict-retry');
          return { format: callFormat(tools) };
        },
      };
    },
  };
}
