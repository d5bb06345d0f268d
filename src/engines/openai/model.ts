import OpenAI from 'openai';
import type { Fields } from '../../core/fields.js';
import type { Model } from '../../core/model.js';
import { CLOSING_SENTENCE, type Think, thinkingBudget } from '../../core/thinking.js';
import { replyLimit } from '../defaults.js';
import { apiModel } from '../http/api-model.js';
import type { ServedModel } from '../http/served-model.js';
import { sdkOptions, transport } from '../http/transport.js';
import { readReply } from './reply.js';
import { withSkippedLines } from './skipped-lines.js';
import { type ReasoningForm, toWire } from './wire.js';

export function openAiModel(served: ServedModel): Model {
  const { endpoint, name, kind, sampling } = served;
  const client = new OpenAI({ ...sdkOptions(withSkippedLines(transport(endpoint))), baseURL: endpoint.url });
  const isSelfHosted = kind !== undefined || endpoint.url.startsWith('http:');
  // MLX stops after 512 tokens unless told, whereas vLLM and hosted services refuse a limit that might not fit.
  const defaultLimit = isSelfHosted && kind !== 'vllm' ? replyLimit(served) : undefined;
  const isDeepSeek = endpoint.remoteHost === 'api.deepseek.com';
  const isLlamaCpp = kind === 'llama.cpp';
  const field = kind === 'ollama' ? 'reasoning' : 'reasoning_content';
  const reasoning: ReasoningForm = { fallback: isSelfHosted || isDeepSeek ? field : undefined, always: isDeepSeek };
  const can = { ...served.can, ...(isLlamaCpp && { formatWithTools: true, closesThinking: true, streamsCalls: true }) };

  function effortFor(think: Think): string | undefined {
    if (!served.can.thinking || (isDeepSeek && !think)) return undefined;
    if (typeof think === 'string') return think;
    // Told nothing, some templates reason at their highest level. gpt-oss cannot stop, so it is asked for the least.
    if (isLlamaCpp) return think ? 'medium' : 'low';
    return !think && (kind === 'ollama' || kind === 'lm-studio') ? 'none' : undefined;
  }

  return apiModel(
    { ...served, can },
    {
      extras: ({ think, maxTokens }) => ({
        ...(served.samplingFor?.(think) ?? sampling),
        stream_options: { include_usage: true },
        [endpoint.isMaker ? 'max_completion_tokens' : 'max_tokens']: maxTokens ?? defaultLimit,
        // Qwen3.6 sends empty arguments after a few turns unless its template keeps the earlier reasoning.
        chat_template_kwargs: isSelfHosted
          ? { preserve_thinking: true, enable_thinking: think ? undefined : false }
          : undefined,
        reasoning_effort: effortFor(think),
        thinking: isDeepSeek && !think ? { type: 'disabled' } : undefined,
        ...(isLlamaCpp && { return_progress: true, ...(think && budgetFields(thinkingBudget(think, served.window))) }),
      }),
      async *send(request, extras, signal) {
        const body = { model: name, ...toWire(request, reasoning), ...extras, stream: true };
        yield* readReply(
          await client.chat.completions.create(body as OpenAI.ChatCompletionCreateParamsStreaming, { signal }),
          isSelfHosted,
        );
      },
    },
  );
}

/** The field's name differs between builds of llama.cpp. */
function budgetFields(tokens: number): Fields {
  return {
    reasoning_budget_tokens: tokens,
    thinking_budget_tokens: tokens,
    reasoning_budget_message: CLOSING_SENTENCE,
  };
}
