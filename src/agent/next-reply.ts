import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonSchema } from '../core/conversation.js';
import { UserError } from '../core/errors.js';
import { type Emit, warning } from '../core/events.js';
import { ModelError } from '../core/model.js';
import type { Reply } from '../core/reply.js';
import type { Think } from '../core/thinking.js';
import { makeRoom } from './context/compaction.js';
import { bytesOf } from './context/token-counter.js';
import type { Conversation } from './conversation.js';
import { streamReply } from './stream/reply.js';

const MAX_RETRIES = 4;
/** With backoff, that gives a server some twenty seconds to come back. */
const MAX_OUTAGES = 5;
const MAX_OVERFLOWS = 3;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 120_000;

interface ReplyOptions {
  think: Think;
  format?: JsonSchema;
  emit: Emit;
  signal: AbortSignal;
}

/** Gets the model's next reply despite what is no fault of its own: a full window, a busy server, a lack of memory. */
export async function nextReply(
  conversation: Conversation,
  { emit, signal, ...changes }: ReplyOptions,
): Promise<Reply> {
  const warn = (text: string): void => emit(warning(text));
  let retries = 0;
  let outages = 0;
  let overflows = 0;
  while (true) {
    const request = { ...(await makeRoom(conversation, signal)), ...changes };
    try {
      const reply = await streamReply(conversation, request, emit, signal);
      if (overflows || !looksLikeOverflow(reply, conversation)) return reply;
      throw new ModelError('overflow', 'The server gave an empty reply to a long prompt.');
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      emit({ type: 'discard' });
      const model = conversation.options.model();
      if (error.kind === 'transient' && retries < MAX_RETRIES) await backOff(error, ++retries, emit, signal);
      else if (error.kind === 'unreachable' && outages < MAX_OUTAGES) {
        await model.restartServer?.(signal);
        await backOff(error, ++outages, emit, signal);
      } else if (error.kind === 'overflow' && overflows++ < MAX_OVERFLOWS) {
        // The estimate was too low. Raising it makes the next round compact.
        conversation.counter.learn(bytesOf(request), Math.max(model.window, conversation.tokens(request) * 1.2));
      } else if (error.kind === 'out-of-memory') {
        const smaller = model.shrink?.();
        if (!smaller)
          throw new UserError(
            `${error.message}. Free some memory, or pick a model from ${conversation.options.controls.models}.`,
          );
        conversation.pace.rewritten(0, 'the model was loaded again');
        await conversation.refreshPrompt(signal);
        warn(`The model ran out of memory. Going on with ${smaller}.`);
      } else if (error.kind === 'bad-schema' && (await conversation.withdrawExternalTools(signal))) {
        warn(`The server rejected a tool's schema, so this session goes on without external tools. ${error.message}`);
      } else throw error;
    }
  }
}

/** Some servers answer a prompt that is too long with nothing at all. */
function looksLikeOverflow({ text, thinking, calls, usage }: Reply, conversation: Conversation): boolean {
  const nothing = !text && !thinking && calls.length === 0 && usage.inputTokens === 0;
  return nothing && conversation.tokens() > conversation.options.model().window * 0.6;
}

async function backOff(error: ModelError, attempt: number, emit: Emit, signal: AbortSignal): Promise<void> {
  const jittered = FIRST_WAIT_MS * 2 ** (attempt - 1) * (1 + Math.random() / 2);
  const waitMs = Math.round(Math.min(LONGEST_WAIT_MS, error.retryAfterMs ?? jittered));
  emit({ type: 'activity', activity: { kind: 'retrying', reason: error.message, attempt, waitMs } });
  await sleep(waitMs, undefined, { signal });
}
