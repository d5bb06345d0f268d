import { randomBytes } from 'node:crypto';
import type { Aid, Aids } from '../core/aids.js';
import type { ToolCall } from '../core/conversation.js';
import type { ReplyEntry } from '../core/entry.js';
import { isFields } from '../core/fields.js';
import type { RawCall } from '../core/model.js';
import type { Tool } from '../core/tool.js';
import type { Slip } from './guards/slips.js';
import { resolveCall } from './repair/resolve-call.js';
import { findTextCalls, hasBrokenCall } from './repair/text-calls.js';
import type { Reply } from './stream/reply.js';

/** All that a server's parser leaves of a call in the wrong tags. Kept, it teaches the model to write it again. */
const STRAY_TAG = /^\s*<\/?tool_\w+>\s*$/;

export interface Interpretation {
  /** What is kept of the reply. */
  entry: ReplyEntry;
  /** By call id, why a call must not run. */
  faults?: Map<string, string>;
  /** Why it cannot be used as it is. */
  slip?: Slip;
  mended: Aid[];
}

export function unusable(slip: Slip, kept: { text?: string; thinking?: string } = {}): Interpretation {
  return { entry: { type: 'reply', text: '', calls: [], ...kept }, slip, mended: [] };
}

/** Works out what a reply meant, mending the slips that have one reading. */
export function interpret(reply: Reply, tools: readonly Tool[], aids: Aids): Interpretation {
  if (reply.cutOff) {
    if (!reply.text.trim() && reply.thinking && !reply.calls.length) return unusable('overthinks');
    const holdsCall = hasBrokenCall(reply.text, tools) || findTextCalls(reply, tools);
    return unusable('cut-off', { text: holdsCall ? '' : reply.text });
  }
  const asText = reply.calls.length === 0 && aids.has('text-calls');
  const found = asText ? findTextCalls(reply, tools) : undefined;
  const { text, thinking, calls } = found ?? reply;
  if (calls.length === 0) {
    if (asText && hasBrokenCall(text, tools)) return unusable('bad-call');
    if (/^[\s.]*$/.test(text) && aids.has('nudges')) return unusable('empty', { thinking: thinking || undefined });
  }
  const mended: Aid[] = found ? calls.map(() => 'text-calls') : [];
  const ids = new Set<string>();
  const faults = new Map<string, string>();
  const toCall = (raw: RawCall): ToolCall => {
    const call = aids.has('aliases') ? resolveCall(raw, tools) : asGiven(raw);
    if (call.mended) mended.push('aliases');
    const id = raw.id && !ids.has(raw.id) ? raw.id : newCallId();
    ids.add(id);
    if (call.fault) faults.set(id, call.fault);
    return { id, name: call.name, arguments: call.arguments };
  };
  const { providerState } = reply;
  const prose = calls.length && STRAY_TAG.test(text) ? '' : text.trim();
  const kept = { text: prose, thinking: thinking || undefined, calls: calls.map(toCall), providerState };
  return { entry: { type: 'reply', ...kept }, faults, mended };
}

/** Nine letters and digits, which is what the strictest template (Mistral's) takes. */
export function newCallId(): string {
  return randomBytes(5).toString('hex').slice(1);
}

function asGiven({ name, arguments: args }: RawCall): ReturnType<typeof resolveCall> {
  return { name, arguments: isFields(args) ? args : {}, mended: false };
}
