import OpenAI from 'openai';
import type { Model } from '../../core/model.js';
import { replyLimit } from '../defaults.js';
import { apiModel } from '../http/api-model.js';
import type { ServedModel } from '../http/served-model.js';
import { sdkOptions, transport } from '../http/transport.js';
import { withErrorLines } from './error-lines.js';
import { readReply } from './reply.js';
import { toWire } from './wire.js';

export function openAiModel(served: ServedModel): Model {
  const { endpoint, name, kind, sampling } = served;
  const client = new OpenAI({ ...sdkOptions(withErrorLines(transport(endpoint))), baseURL: endpoint.url });
  const isSelfHosted = kind !== undefined || endpoint.url.startsWith('http:');
  // MLX stops after 512 tokens unless told, whereas vLLM and hosted services refuse a limit that might not fit.
  const defaultLimit = isSelfHosted && kind !== 'vllm' ? replyLimit(served) : undefined;
  const reasoningField = isSelfHosted ? (kind === 'ollama' ? 'reasoning' : 'reasoning_content') : undefined;

  return apiModel(served, {
    extras: ({ think, maxTokens }) => ({
      ...sampling,
      stream_options: { include_usage: true },
      [endpoint.isMaker ? 'max_completion_tokens' : 'max_tokens']: maxTokens ?? defaultLimit,
      // Qwen3.6 sends empty arguments after a few turns unless its template keeps the earlier reasoning.
      chat_template_kwargs: isSelfHosted
        ? { preserve_thinking: true, enable_thinking: think ? undefined : false }
        : undefined,
      reasoning_effort:
        !think && served.can.thinking && (kind === 'ollama' || kind === 'lm-studio') ? 'none' : undefined,
    }),
    async *send(request, extras, signal) {
      const body = { model: name, ...toWire(request, reasoningField), ...extras, stream: true };
      yield* readReply(
        await client.chat.completions.create(body as OpenAI.ChatCompletionCreateParamsStreaming, { signal }),
      );
    },
  });
}
