import { BaseAnthropic } from '@anthropic-ai/sdk/client';
import type { Model } from '../../core/model.js';
import { type Think, thinkingBudget } from '../../core/thinking.js';
import { replyLimit } from '../defaults.js';
import { apiModel } from '../http/api-model.js';
import { rootOf } from '../http/endpoint.js';
import type { ServedModel } from '../http/served-model.js';
import { sdkOptions, transport } from '../http/transport.js';
import { type ReplyStream, readReply } from './reply.js';
import { toWire } from './wire.js';

const MIN_THINKING_BUDGET = 1024;
/** The API takes 5 MiB of base64. */
const MAX_IMAGE_MIB = 3.75;

export function anthropicModel(served: ServedModel): Model {
  const { endpoint, name, sampling } = served;
  const options = { baseURL: rootOf(endpoint), streamIdleTimeout: null, openTelemetry: false } as const;
  const client = new BaseAnthropic({ ...sdkOptions(transport(endpoint)), ...options });
  const { seed: _notInThisApi, ...accepted } = sampling;
  const limitOf = (maxTokens = replyLimit(served)) => Math.min(maxTokens, served.maxOutput ?? maxTokens);

  return apiModel(
    { ...served, can: { ...served.can, maxImageMib: MAX_IMAGE_MIB } },
    {
      extras: ({ think, maxTokens }) => ({ ...accepted, thinking: thinkingFor(served, think, limitOf(maxTokens)) }),
      async *send(request, extras, signal) {
        const max_tokens = limitOf(request.maxTokens);
        const wire = toWire(request, name);
        const takesEffort = typeof request.think === 'string' && served.thinkingTypes?.includes('adaptive');
        const output_config = takesEffort ? { ...wire.output_config, effort: request.think } : wire.output_config;
        const body = { model: name, max_tokens, ...wire, output_config, ...extras, stream: true };
        // `messages.create` would print its warnings about old models over the screen.
        yield* readReply(await client.post<ReplyStream>('/v1/messages', { body, stream: true, signal }), name);
      },
    },
  );
}

/** Servers that do not list their ways of thinking know the two oldest. */
function thinkingFor(served: ServedModel, think: Think, maxTokens: number): object | undefined {
  const { can, thinkingTypes: types = ['enabled', 'disabled'] } = served;
  if (!can.thinking) return undefined;
  if (think && types.includes('adaptive')) return { type: 'adaptive', display: 'summarized' };
  const wanted = Math.max(MIN_THINKING_BUDGET, think === true ? Infinity : thinkingBudget(think, served.window));
  const budget_tokens = Math.min(wanted, Math.floor(maxTokens / 2));
  if (think && types.includes('enabled') && budget_tokens >= MIN_THINKING_BUDGET)
    return { type: 'enabled', budget_tokens };
  return !think && types.includes('disabled') ? { type: 'disabled' } : undefined;
}
