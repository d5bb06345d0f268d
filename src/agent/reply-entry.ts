import { randomBytes } from 'node:crypto';
import type { ReplyEntry } from '../core/entry.js';
import { isFields } from '../core/fields.js';
import type { Reply } from '../core/reply.js';

/** A reply as the log keeps it, in which every call has an id of its own. */
export function entryOf({ text, thinking, calls, providerState }: Omit<Reply, 'cutOff' | 'usage'>): ReplyEntry {
  const kept = calls.map(({ id, name, arguments: args }, index) => ({
    id: id && calls.findIndex((other) => other.id === id) === index ? id : newCallId(),
    name,
    arguments: isFields(args) ? args : {},
  }));
  return { type: 'reply', text: text.trim(), thinking: thinking || undefined, calls: kept, providerState };
}

/** Nine letters and digits, which is what the strictest chat templates take. */
export function newCallId(): string {
  return randomBytes(5).toString('hex').slice(1);
}
