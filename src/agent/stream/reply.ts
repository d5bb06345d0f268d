import type { Emit } from '../../core/events.js';
import { type ChatRequest, ModelError, type RawCall, type ReplyChunk, type Usage } from '../../core/model.js';
import { budgetFor } from '../context/budget.js';
import { bytesOf, looksTruncated } from '../context/meter.js';
import type { Conversation } from '../conversation.js';
import { createMarkupFilter } from '../repair/markup-filter.js';
import { promptTools, readPromptedReply } from './prompted-tools.js';
import { stopRunaways } from './runaway.js';
import { splitThinkTags } from './think-tags.js';
import { Waiting } from './waiting.js';

export interface Reply {
  text: string;
  thinking: string;
  calls: RawCall[];
  cutOff: boolean;
  usage: Usage;
  providerState?: unknown;
}

/** Sends one request and collects its reply, showing it through `emit` as it streams. */
export async function streamReply(
  conversation: Conversation,
  request: ChatRequest,
  emit: Emit,
  signal: AbortSignal,
): Promise<Reply> {
  const { parts, pace } = conversation;
  const waiting = new Waiting(emit, parts.model(), { kind: 'reading', ...pace.toRead(conversation.tokens(request)) });
  const markup = parts.aids.has('text-calls') ? createMarkupFilter(request.tools) : undefined;
  const reply = { text: '', thinking: '', calls: [] as RawCall[] };
  try {
    for await (const chunk of chunksOf(conversation, request, signal)) {
      if (chunk.type === 'end') {
        takeCounts(conversation, request, chunk.usage);
        return { ...reply, cutOff: chunk.reason === 'length', usage: chunk.usage, providerState: chunk.providerState };
      }
      if (chunk.type === 'thinking') {
        reply.thinking += chunk.text;
        waiting.heard('thinking');
        emit(chunk);
      } else if (chunk.type === 'text') {
        reply.text += chunk.text;
        const text = markup ? markup.push(chunk.text) : chunk.text;
        waiting.heard('answering');
        if (text) emit({ type: 'text', text });
      } else {
        waiting.heard('writing-call');
        if (chunk.type === 'call') reply.calls.push(chunk.call);
      }
    }
  } finally {
    waiting.end();
  }
  throw new ModelError('transient', 'The reply ended before it was complete.');
}

function chunksOf({ parts }: Conversation, request: ChatRequest, signal: AbortSignal): AsyncIterable<ReplyChunk> {
  const model = parts.model();
  const chunks = splitThinkTags(model.chat(model.can.tools ? request : promptTools(request), signal));
  const guarded = parts.aids.has('runaway-guard') ? stopRunaways(chunks, budgetFor(model.window).thinking) : chunks;
  return model.can.tools && !request.format ? guarded : readPromptedReply(guarded);
}

function takeCounts({ meter, pace, parts }: Conversation, request: ChatRequest, usage: Usage): void {
  const bytes = bytesOf(request);
  if (parts.model().can.tools && looksTruncated(bytes, usage.inputTokens)) {
    const text = `The server read only ${usage.inputTokens} of about ${meter.tokens(bytes)} tokens, so it may be cutting the conversation. Set --context to the window that it has loaded.`;
    parts.emit({ type: 'notice', level: 'warning', text });
  }
  meter.learn(bytes, usage.inputTokens);
  pace.measure(usage);
}
