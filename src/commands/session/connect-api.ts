import type { Config } from '../../config/load.js';
import type { Model } from '../../core/model.js';
import { discover } from '../../providers/http/discover.js';
import { resolveEndpoint } from '../../providers/http/endpoint.js';

/** The model of the `openai` or `anthropic` provider. Only that provider's SDK is loaded. */
export async function connectApi({ settings, env }: Config, signal: AbortSignal): Promise<Model> {
  const { provider, base_url, model: name, context, allow_remote_models: allowRemote } = settings;
  const { temperature, top_p, top_k, seed } = settings;
  const endpoint = resolveEndpoint(provider === 'anthropic' ? 'anthropic' : 'openai', base_url, env);
  const sampling = { temperature, top_p, top_k, seed };
  const [served, createModel] = await Promise.all([
    discover(endpoint, { name, context, sampling, allowRemote }, signal),
    endpoint.api === 'anthropic'
      ? import('../../providers/anthropic/model.js').then((module) => module.anthropicModel)
      : import('../../providers/openai/model.js').then((module) => module.openAiModel),
  ]);
  return createModel(served);
}
