import type { Extension } from '../../core/extension.js';
import type { ExtensionContext } from '../../session/context.js';

/** Has the server load the model and read the prompt while the user types. */
export function warmUp({ model }: ExtensionContext): Extension {
  return {
    idleRequest(conversation) {
      // On another's server it would cost money, and send code before the user has asked for anything.
      if (model().remoteHost) return undefined;
      // Some templates refuse a conversation that does not end with the user's turn.
      const greeting = { type: 'request', id: '', at: '', text: 'Hi' } as const;
      return { ...conversation.chatRequest([...conversation.entries, greeting]), maxTokens: 1 };
    },
  };
}
