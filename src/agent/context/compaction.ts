import type { Entry } from '../../core/entry.js';
import { UserError } from '../../core/errors.js';
import type { ChatRequest } from '../../core/model.js';
import { count, formatWindow } from '../../core/text.js';
import type { Conversation } from '../conversation.js';
import { type Cut, cutOf, droppedBy } from '../history.js';
import { limitsFor } from './limits.js';
import { latestStep, planCut } from './plan.js';
import { summarise } from './summary.js';

/** A compaction that leaves more than this share of the limit has freed too little. */
const FUTILE_SHARE = 0.95;
const AHEAD_SHARE = 0.9;

/** The next request, after making room if the window is nearly full. */
export async function makeRoom(conversation: Conversation, signal: AbortSignal): Promise<ChatRequest> {
  const request = conversation.chatRequest();
  const { window } = conversation.options.model();
  const limit = limitsFor(window).compactAt;
  if (conversation.tokens(request) < limit) return request;
  if (isFutile(conversation.entries, limit)) throw tooSmall(conversation);

  conversation.options.emit({ type: 'activity', activity: { kind: 'compacting' } });
  apply(conversation, await cutFor(conversation, signal));
  return conversation.chatRequest();
}

/** Makes room while nobody waits, if the next request would soon need it. */
export async function makeRoomAhead(conversation: Conversation, signal: AbortSignal): Promise<void> {
  const { entries, options } = conversation;
  if (conversation.tokens() < limitsFor(options.model().window).compactAt * AHEAD_SHARE) return;
  const cut = await cutFor(conversation, signal);
  // A rewind meanwhile has put other entries in force.
  if (conversation.entries === entries) apply(conversation, cut);
}

async function cutFor(conversation: Conversation, signal: AbortSignal): Promise<Cut> {
  const entries = conversation.entries.slice();
  const { window } = conversation.options.model();
  const limit = limitsFor(window).compactAt;
  const tokens = (cut: Cut): number => conversation.tokens(conversation.chatRequest(entries, cut));
  const maxBytes = summaryBytes(conversation);
  const summaryStandIn = ' '.repeat(maxBytes);
  const cut = planCut(entries, { tokens, limit, target: window / 2, summaryStandIn });
  if (cut.summary?.text === summaryStandIn) {
    const upTo = Math.max(latestStep(entries), cutOf(entries).summary?.before ?? 0);
    cut.summary.text = await summarise(conversation, { upTo, maxBytes, signal });
  }
  if (tokens(cut) >= limit) throw tooSmall(conversation);
  return cut;
}

/** Replaces the whole conversation with a summary, on the user's word. */
export async function compactAll(
  conversation: Conversation,
  focus: string | undefined,
  signal: AbortSignal,
): Promise<void> {
  const before = conversation.entries.length;
  const since = conversation.entries.slice(cutOf(conversation.entries).summary?.before);
  if (!since.some(({ type }) => type === 'reply')) throw new UserError('There is nothing to compact yet.');
  conversation.options.emit({ type: 'activity', activity: { kind: 'compacting' } });
  const text = await summarise(conversation, { upTo: before, maxBytes: summaryBytes(conversation), focus, signal });
  apply(conversation, { pruneBefore: before, summary: { text, before } });
}

/** Refuses a request that would not fit even alone, before it enters the conversation. */
export function assertFits(conversation: Conversation, request: Entry): void {
  const { window } = conversation.options.model();
  const tokens = conversation.tokens(conversation.chatRequest([request]));
  if (tokens < limitsFor(window).compactAt) return;
  throw new UserError(
    `This request takes about ${count(tokens, 'token')} with the system prompt, which leaves no room to work in a window of ${formatWindow(window)}. Shorten it, or raise ${conversation.options.controls.window}.`,
  );
}

function summaryBytes({ options, counter }: Conversation): number {
  return Math.floor(limitsFor(options.model().window).summary / counter.tokensPerByte);
}

function apply(conversation: Conversation, cut: Cut): void {
  const tokensBefore = conversation.tokens();
  const tokensAfter = conversation.tokens(conversation.chatRequest(conversation.entries, cut));
  conversation.record({ type: 'compaction', ...cut, tokensBefore, tokensAfter });
  const dropped = droppedBy(conversation.entries, cut);
  for (const extension of conversation.options.extensions) extension.onCompaction?.(dropped);
  conversation.pace.rewritten(conversation.tokens(conversation.chatRequest([])), 'the conversation was compacted');
}

/** Whether this request's last two compactions both freed too little. */
function isFutile(entries: readonly Entry[], limit: number): boolean {
  const request = entries.slice(entries.findLastIndex(({ type }) => type === 'request'));
  const last = request.filter((entry) => entry.type === 'compaction').slice(-2);
  return last.length === 2 && last.every(({ tokensAfter }) => tokensAfter > limit * FUTILE_SHARE);
}

function tooSmall({ options }: Conversation): UserError {
  return new UserError(
    `A window of ${formatWindow(options.model().window)} is too small for this request: compacting frees too little. Raise ${options.controls.window}, or ask for less at once.`,
  );
}
