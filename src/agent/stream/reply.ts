import { type Emit, warning } from '../../core/events.js';
import { type ChatRequest, ModelError, type RawCall, type ReplyChunk, type Usage } from '../../core/model.js';
import type { Reply } from '../../core/reply.js';
import { bytesOf, looksTruncated } from '../context/token-counter.js';
import type { Conversation } from '../conversation.js';
import { promptTools, readPromptedReply } from './prompted-tools.js';
import { splitThinkTags } from './think-tags.js';
import { Waiting } from './waiting.js';

/** Sends one request and collects its reply, showing it through `emit` as it streams. */
export async function streamReply(
  conversation: Conversation,
  request: ChatRequest,
  emit: Emit,
  signal: AbortSignal,
): Promise<Reply> {
  const { options, pace } = conversation;
  const waiting = new Waiting(emit, options.model(), { kind: 'reading', ...pace.toRead(conversation.tokens(request)) });
  const newFilters = () => options.extensions.flatMap((extension) => extension.filterText?.(request.tools) ?? []);
  let filters = newFilters();
  let reply = { text: '', thinking: '', calls: [] as RawCall[] };
  try {
    for await (const chunk of chunksOf(conversation, request, signal)) {
      if (chunk.type === 'end') {
        takeCounts(conversation, request, chunk.usage);
        return { ...reply, cutOff: chunk.reason === 'length', usage: chunk.usage, providerState: chunk.providerState };
      }
      if (chunk.type === 'progress') waiting.progressed(chunk);
      else if (chunk.type === 'thinking') {
        reply.thinking += chunk.text;
        waiting.heard('thinking');
        emit(chunk);
      } else if (chunk.type === 'was-thinking') {
        [reply, filters] = [{ text: '', thinking: reply.text, calls: [] }, newFilters()];
        emit({ type: 'discard' });
        if (reply.thinking) emit({ type: 'thinking', text: reply.thinking });
      } else if (chunk.type === 'text') {
        reply.text += chunk.text;
        const text = filters.reduce((shown, filter) => filter(shown), chunk.text);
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

function chunksOf({ options }: Conversation, request: ChatRequest, signal: AbortSignal): AsyncIterable<ReplyChunk> {
  const model = options.model();
  const sent = model.can.tools || request.tools.length === 0 ? request : promptTools(request);
  let chunks: AsyncIterable<ReplyChunk> = splitThinkTags(model.chat(sent, signal));
  for (const extension of options.extensions) chunks = extension.watchReply?.(chunks, sent) ?? chunks;
  return sent.format ? readPromptedReply(chunks) : chunks;
}

function takeCounts({ counter, pace, options }: Conversation, request: ChatRequest, usage: Usage): void {
  const bytes = bytesOf(request);
  if (options.model().can.tools && looksTruncated(bytes, usage.inputTokens)) {
    const text = `The server read only ${usage.inputTokens} of about ${counter.tokens(bytes)} tokens, so it may be cutting the conversation. Set ${options.controls.window} to the window that it has loaded.`;
    options.emit(warning(text));
  }
  counter.learn(bytes, usage.inputTokens);
  pace.measure({ ...usage, inputTokens: usage.inputTokens || counter.tokens(bytes) });
}
