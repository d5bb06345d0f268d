import type Anthropic from '@anthropic-ai/sdk';
import { parseArguments } from '../../core/fields.js';
import { ModelError, type ReplyChunk } from '../../core/model.js';
import type { ThinkingState } from './wire.js';

export type ReplyStream = AsyncIterable<Anthropic.RawMessageStreamEvent>;
type StreamedBlock = Anthropic.ContentBlock & { json?: string };
type AnthropicUsage = Partial<Record<(typeof COUNTS)[number], number | null>>;

const COUNTS = ['input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens', 'output_tokens'] as const;
const CUT_OFF = ['max_tokens', 'model_context_window_exceeded'];

/** Gives no `end` if the reply was not finished. */
export async function* readReply(stream: ReplyStream, model: string): AsyncGenerator<ReplyChunk> {
  const blocks = new Map<number, StreamedBlock>();
  const counts: AnthropicUsage = {};
  let reason: string | null = null;
  for await (const event of stream) {
    if (event.type === 'content_block_start') {
      blocks.set(event.index, event.content_block);
      if (event.content_block.type === 'tool_use') yield { type: 'call-started' };
    } else if (event.type === 'content_block_delta') {
      yield* applyDelta(blocks.get(event.index), event.delta);
    } else if (event.type === 'message_start' || event.type === 'message_delta') {
      // The first counts can be estimates, which the last correct.
      const reported: AnthropicUsage | undefined = event.type === 'message_start' ? event.message.usage : event.usage;
      for (const key of COUNTS) counts[key] = reported?.[key] ?? counts[key];
      if (event.type === 'message_delta') reason = event.delta.stop_reason ?? reason;
    }
  }
  if (reason === 'refusal') throw new ModelError('fatal', 'The model declined to answer. Reword the request.');
  if (reason) yield* finish([...blocks.values()], counts, reason, model);
}

function* applyDelta(block: StreamedBlock | undefined, delta: Anthropic.RawContentBlockDelta): Generator<ReplyChunk> {
  if (delta.type === 'text_delta') yield { type: 'text', text: delta.text };
  if (delta.type === 'input_json_delta' && block) block.json = (block.json ?? '') + delta.partial_json;
  if (block?.type !== 'thinking') return;
  if (delta.type === 'signature_delta') block.signature = (block.signature ?? '') + delta.signature;
  if (delta.type === 'thinking_delta') {
    block.thinking = (block.thinking ?? '') + delta.thinking;
    yield { type: 'thinking', text: delta.thinking };
  }
}

function* finish(
  blocks: StreamedBlock[],
  counts: AnthropicUsage,
  reason: string,
  model: string,
): Generator<ReplyChunk> {
  const layout: ThinkingState['layout'] = [];
  for (const block of blocks) {
    if (block.type === 'thinking' || block.type === 'redacted_thinking') layout.push(block);
    if (block.type === 'text' || block.type === 'tool_use') layout.push(block.type);
    if (block.type !== 'tool_use') continue;
    const args = block.json ? parseArguments(block.json) : block.input;
    yield { type: 'call', call: { id: block.id, name: block.name, arguments: args } };
  }
  const [fresh = 0, cached = 0, written = 0, outputTokens = 0] = COUNTS.map((key) => counts[key] ?? 0);
  const usage = { inputTokens: fresh + cached + written, outputTokens, readMs: 0, writeMs: 0 };
  const hasThinking = layout.some((slot) => typeof slot === 'object');
  const providerState: ThinkingState | undefined = hasThinking ? { signedBy: model, layout } : undefined;
  yield { type: 'end', reason: CUT_OFF.includes(reason) ? 'length' : 'stop', usage, providerState };
}
