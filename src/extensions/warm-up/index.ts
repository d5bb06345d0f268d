import type { Extension } from '../../core/extension.js';

/** Has the server load the model and read the prompt while the user types. */
export function warmUp(): Extension {
  return {
    idleRequest(conversation) {
      // Some templates refuse a conversation that does not end with the user's turn.
      const greeting = { type: 'request', id: '', at: '', text: 'Hi' } as const;
      return { ...conversation.chatRequest([...conversation.entries, greeting]), maxTokens: 1 };
    },
  };
}
