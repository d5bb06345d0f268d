import { randomUUID } from 'node:crypto';
import type { ServedModel } from '../../bench/contender.js';
import type { PinnedSampling } from '../../bench/exchange.js';
import type { Server } from '../../bench/meter.js';
import { findModel } from '../../catalog/catalog.js';
import type { Config } from '../../config/load.js';
import type { Emit } from '../../core/events.js';
import type { Model } from '../../core/model.js';
import { fullModelName, type LoadedModel, type OllamaApi, type ShownModel } from '../../core/ollama.js';
import { resolveEndpoint } from '../../providers/http/endpoint.js';
import { ollamaApi } from '../../providers/ollama/api.js';
import { readCatalog } from '../models/read-catalog.js';
import { connect } from '../session/connect.js';

/** What Ollama's own API uses for a model that names none. */
const OLLAMA_SAMPLING = { temperature: 0.8, top_p: 0.9 };
/** About 500 tokens. */
const PROBE = 'for (const line of lines) total += line.length;\n'.repeat(40);

/** Connects as a session would, so that the benchmark runs the model with the same window and sampling. */
export async function serveModel(
  config: Config,
  emit: Emit,
  signal: AbortSignal,
): Promise<{ model: ServedModel; close(): Promise<void> }> {
  const { model, close } = await connect(config, emit, signal);
  const { provider, temperature, top_p, seed } = config.settings;
  const ollama = provider === 'ollama' ? ollamaApi(config.ollama) : undefined;
  const usual = ollama ? await usualSampling(ollama, model.name, signal) : {};
  return {
    close,
    model: {
      name: config.settings.model ?? model.name,
      servedName: model.name,
      server: serverOf(config),
      window: model.window,
      sampling: { temperature: temperature ?? usual.temperature, top_p: top_p ?? usual.top_p, seed },
      measureReading: (signal) => measureReading(model, signal),
      async loaded(signal) {
        const { models = [] } = (await ollama?.get<{ models: LoadedModel[] }>('/api/ps', signal)) ?? {};
        const row = models.find(({ name }) => fullModelName(name) === fullModelName(model.name));
        return row && { bytes: row.size, window: row.context_length };
      },
    },
  };
}

function serverOf({ settings: { provider, base_url }, ollama, env }: Config): Server {
  if (provider === 'ollama')
    return { url: ollama.url, headers: ollama.authorization ? { authorization: ollama.authorization } : {} };
  const { url, key, isMaker } = resolveEndpoint(provider, base_url, env);
  const headers: Record<string, string> = {};
  if (key && provider === 'anthropic') headers['x-api-key'] = key;
  if (key && (provider === 'openai' || !isMaker)) headers.authorization = `Bearer ${key}`;
  return { url, headers };
}

/** What a session would sample with, where the user has set nothing. */
async function usualSampling(api: OllamaApi, name: string, signal: AbortSignal): Promise<PinnedSampling> {
  const { parameters = '' } = await api.post<ShownModel>('/api/show', { model: name }, signal);
  const own = [...parameters.matchAll(/^(temperature|top_p)\s+([\d.]+)/gm)].map(([, key, n]) => [key, Number(n)]);
  return { ...OLLAMA_SAMPLING, ...Object.fromEntries(own), ...findModel(readCatalog(), name)?.sampling };
}

/** The counts of ordinary steps cannot tell this: servers include the cached part of the prompt in them. */
async function measureReading(model: Model, signal: AbortSignal): Promise<number | undefined> {
  async function read(text: string): Promise<number | undefined> {
    const messages = [{ role: 'user' as const, content: text }];
    const start = performance.now();
    for await (const chunk of model.chat(
      { system: randomUUID(), messages, tools: [], think: false, maxTokens: 1 },
      signal,
    )) {
      if (chunk.type !== 'end' || chunk.usage.inputTokens === 0) continue;
      return (1000 * chunk.usage.inputTokens) / (chunk.usage.readMs || performance.now() - start);
    }
    return undefined;
  }
  // The first request also loads the model.
  await read('Hello');
  return read(PROBE);
}
