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

/** The next request, after making room if the window is nearly full. */
export async function makeRoom(conversation: Conversation, signal: AbortSignal): Promise<ChatRequest> {
  const request = conversation.chatRequest();
  const { window } = conversation.options.model();
  const limit = limitsFor(window).compactAt;
  if (conversation.tokens(request) < limit) return request;
  if (isFutile(conversation.entries, limit)) throw tooSmall(conversation);

  const { entries } = conversation;
  const tokens = (cut: Cut): number => conversation.tokens(conversation.chatRequest(entries, cut));
  const summaryStandIn = ' '.repeat(summaryBytes(conversation));
  const cut = planCut(entries, { tokens, limit, target: window / 2, summaryStandIn });
  if (cut.summary?.text === summaryStandIn) {
    const upTo = Math.max(latestStep(entries), cutOf(entries).summary?.before ?? 0);
    cut.summary.text = await summaryOf(conversation, { upTo, signal });
  }
  if (tokens(cut) >= limit) throw tooSmall(conversation);
  apply(conversation, cut);
  return conversation.chatRequest();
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
  const text = await summaryOf(conversation, { upTo: before, focus, signal });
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

function summaryOf(
  conversation: Conversation,
  options: { upTo: number; focus?: string; signal: AbortSignal },
): Promise<string> {
  conversation.options.emit({ type: 'activity', activity: { kind: 'compacting' } });
  return summarise(conversation, { ...options, maxBytes: summaryBytes(conversation) });
}

function apply(conversation: Conversation, cut: Cut): void {
  const tokensBefore = conversation.tokens();
  const tokensAfter = conversation.tokens(conversation.chatRequest(conversation.entries, cut));
  conversation.record({ type: 'compaction', ...cut, tokensBefore, tokensAfter });
  const dropped = droppedBy(conversation.entries, cut);
  for (const extension of conversation.options.extensions) extension.onCompaction?.(dropped);
  conversation.pace.rewritten(conversation.tokens(conversation.chatRequest([])));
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
