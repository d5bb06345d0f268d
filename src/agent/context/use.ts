import type { Message } from '../../core/conversation.js';
import type { ContextUse } from '../../core/session.js';
import type { Conversation } from '../conversation.js';
import { limitsFor } from './limits.js';
import { bytesOf, bytesOfMessage } from './token-counter.js';

/** What fills the window, in parts that add up to the whole. */
export async function contextUse(conversation: Conversation): Promise<ContextUse> {
  const { window } = conversation.options.model();
  const request = conversation.chatRequest();
  const tokensPerByte = conversation.tokens(request) / bytesOf(request);
  const bytesBy = (role: Message['role']): number =>
    request.messages.reduce((sum, message) => sum + (message.role === role ? bytesOfMessage(message) : 0), 0);
  const labelled = (await conversation.promptParts()).flatMap(({ label, text = '' }) =>
    label && request.system.includes(text) ? [[label, Buffer.byteLength(text)] as const] : [],
  );
  const bytes = {
    'system prompt': labelled.reduce((rest, [, size]) => rest - size, Buffer.byteLength(request.system)),
    ...Object.fromEntries(labelled),
    tools: Buffer.byteLength(JSON.stringify(request.tools)),
    'your messages': bytesBy('user'),
    replies: bytesBy('assistant'),
    'tool output': bytesBy('tool'),
  };
  const parts = Object.entries(bytes).map(([label, size]) => ({ label, tokens: Math.round(size * tokensPerByte) }));
  return { window, compactAt: limitsFor(window).compactAt, parts };
}
