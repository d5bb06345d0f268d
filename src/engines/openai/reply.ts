import { ModelError, type RawCall, type ReplyChunk, type Usage } from '../../core/model.js';
import { CallAssembler, type CallFragment } from './call-assembler.js';
import type { ReasoningState } from './wire.js';

interface OpenAiUsage {
  prompt_tokens?: number;
  completion_tokens?: number;
}

interface Detail {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
}

interface Part {
  type?: string;
  text?: string;
  thinking?: string | Part[];
  summary?: Part[];
}

interface Delta {
  content?: string | Part[] | null;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: Detail[] | null;
  tool_calls?: CallFragment[] | null;
}

export interface StreamChunk {
  choices?: { delta?: Delta | null; finish_reason?: string | null; usage?: OpenAiUsage | null }[] | null;
  usage?: OpenAiUsage | null;
  /** Stands for `[DONE]`. Some servers give no finish reason before it. */
  done?: boolean;
  /** llama.cpp's. */
  timings?: { prompt_ms?: number; predicted_ms?: number };
  prompt_progress?: { total: number; cache: number; processed: number };
}

/**
 * Reads to the end of the stream, since usage follows the finish. Gives no `end` if the reply was not finished.
 * `mayEndEarly` gives each call as the next begins. A hosted service would refuse calls without the state in the `end`.
 */
export async function* readReply(stream: AsyncIterable<StreamChunk>, mayEndEarly: boolean): AsyncGenerator<ReplyChunk> {
  const assembler = new CallAssembler();
  const usage: Usage = { inputTokens: 0, outputTokens: 0, readMs: 0, writeMs: 0 };
  const state: ReasoningState = {};
  let finish: string | undefined;
  for await (const { choices, done, timings, usage: reported, prompt_progress: read } of stream) {
    if (read) yield { type: 'progress', total: read.total, cached: read.cache, done: read.processed };
    const choice = choices?.[0];
    const counts = reported ?? choice?.usage;
    usage.inputTokens = counts?.prompt_tokens || usage.inputTokens;
    usage.outputTokens = counts?.completion_tokens || usage.outputTokens;
    usage.readMs = timings?.prompt_ms || usage.readMs;
    usage.writeMs = timings?.predicted_ms || usage.writeMs;
    finish = choice?.finish_reason || finish || (done ? 'stop' : undefined);
    const delta = choice?.delta ?? {};
    yield* readReasoning(delta, state);
    const text = delta.content || delta.refusal;
    if (mayEndEarly && text) yield* asChunks(assembler.takeFinished('text'));
    yield* readContent(text, 'text');
    for (const fragment of delta.tool_calls ?? []) {
      if (!assembler.add(fragment)) continue;
      if (mayEndEarly) yield* asChunks(assembler.takeFinished('call'));
      yield { type: 'call-started' };
    }
  }
  if (!finish || ['error', 'abort', 'insufficient_system_resource'].includes(finish)) return;
  if (finish === 'content_filter') throw new ModelError('fatal', "The server's content filter stopped the reply.");
  yield* asChunks(assembler.takeRest());
  const providerState = Object.keys(state).length ? state : undefined;
  yield { type: 'end', reason: /^(model_)?length$/.test(finish) ? 'length' : 'stop', usage, providerState };
}

const asChunks = (calls: RawCall[]): ReplyChunk[] => calls.map((call) => ({ type: 'call', call }));

/** Mistral and some gateways send a list of parts, with the reasoning among them. */
function* readContent(content: Delta['content'], type: 'text' | 'thinking'): Generator<ReplyChunk> {
  if (content && typeof content === 'string') yield { type, text: content };
  for (const part of Array.isArray(content) ? content : [])
    yield* readContent(
      part.text ?? part.thinking ?? part.summary,
      /think|reason/.test(part.type ?? '') ? 'thinking' : type,
    );
}

function* readReasoning(delta: Delta, state: ReasoningState): Generator<ReplyChunk> {
  for (const detail of delta.reasoning_details ?? []) addDetail(state, detail);
  // Some servers fill both fields with the same text.
  const field = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
  const text = delta[field];
  if (!text) return;
  state.reasoningField = field;
  yield { type: 'thinking', text };
}

/** Text arrives in pieces and its signature last; they are valid only as one block. */
function addDetail(state: ReasoningState, detail: Detail): void {
  state.reasoningDetails ??= [];
  const last: Detail | undefined = state.reasoningDetails.at(-1);
  const key = ({ 'reasoning.text': 'text', 'reasoning.summary': 'summary' } as const)[String(detail.type)];
  if (last && key && last.type === detail.type && last.index === detail.index) {
    Object.assign(last, detail, { [key]: (last[key] ?? '') + (detail[key] ?? '') });
  } else {
    state.reasoningDetails.push(detail);
  }
}
