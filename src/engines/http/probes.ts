// What the self-hosted servers tell through their own APIs, beyond the list of models.

import { sameModel } from '../../catalog/catalog.js';
import { ModelError } from '../../core/model.js';
import type { LoadedModel, ShownModel } from '../ollama/api.js';
import { inspectModel } from '../ollama/inspect.js';
import { type Endpoint, rootOf } from './endpoint.js';
import { rejectsTools } from './errors.js';
import type { Facts } from './served-model.js';
import { exchange } from './transport.js';

export interface Probe {
  endpoint: Endpoint;
  name: string;
  allowRemote: boolean;
  signal: AbortSignal;
}

interface LlamaCppProps {
  default_generation_settings?: { n_ctx?: number };
  modalities?: { vision?: boolean };
  chat_template_caps?: { supports_tools?: boolean; supports_tool_calls?: boolean };
}

interface LmStudioModel {
  key?: string;
  loaded_instances?: { id?: string; config?: { context_length?: number } }[];
  capabilities?: { vision?: boolean; reasoning?: unknown };
}

export async function askLlamaCpp(probe: Probe): Promise<Facts | undefined> {
  // In router mode the name picks the model, and loads it.
  const props = await ask<LlamaCppProps>(probe, `/props?model=${encodeURIComponent(probe.name)}`);
  if (!props?.default_generation_settings) return undefined;
  const { supports_tools, supports_tool_calls } = props.chat_template_caps ?? {};
  return {
    kind: 'llama.cpp',
    window: props.default_generation_settings.n_ctx || undefined,
    // A template that cannot show tools or calls leaves them out of the prompt, with no error.
    can: { tools: supports_tools && supports_tool_calls, vision: props.modalities?.vision },
  };
}

export async function askLmStudio(probe: Probe): Promise<Facts | undefined> {
  const isNamed = ({ id }: { id?: string }) => id === probe.name;
  const look = async () => {
    const { models } = (await ask<{ models?: LmStudioModel[] }>(probe, '/api/v1/models')) ?? {};
    const all = Array.isArray(models) ? models : [];
    return all.find(({ key, loaded_instances }) => key === probe.name || loaded_instances?.some(isNamed));
  };
  let model = await look();
  if (!model) return undefined;
  if (!model.loaded_instances?.length) model = await askOneToken(probe).then(look);
  const instance = model?.loaded_instances?.find(isNamed) ?? model?.loaded_instances?.[0];
  const { vision, reasoning } = model?.capabilities ?? {};
  return { kind: 'lm-studio', window: instance?.config?.context_length, can: { vision, thinking: Boolean(reasoning) } };
}

export async function askOllama(probe: Probe): Promise<Facts | undefined> {
  const { endpoint, name, allowRemote, signal } = probe;
  const look = async () => (await ask<{ models?: LoadedModel[] }>(probe, '/api/ps'))?.models;
  if (!Array.isArray(await look())) return undefined;
  const show = (request: object) => exchange<ShownModel>(endpoint, `${rootOf(endpoint)}/api/show`, signal, request);
  const { capabilities, remote_host: remoteHost } = await inspectModel({ show }, name, { allowRemote, signal });
  // Through `/v1` Ollama uses its default window, and reloads a model that was loaded with another.
  if (!remoteHost) await ask(probe, '/api/generate', { model: name, stream: false });
  const has = (capability: string) => capabilities?.includes(capability);
  const can = { tools: has('tools'), thinking: has('thinking'), vision: has('vision') };
  const loaded = (await look())?.find((model) => sameModel(model.name, name));
  return { kind: 'ollama', window: loaded?.context_length, can, remoteHost };
}

/** vLLM takes tools only if it was started with a parser for them, and tells that only by refusing. */
export async function askVllm(probe: Probe): Promise<Facts> {
  const tools = [{ type: 'function', function: { name: 'ping', parameters: { type: 'object', properties: {} } } }];
  return { kind: 'vllm', can: { tools: !rejectsTools(await askOneToken(probe, { tools })) } };
}

/** Makes the server load the model. Gives the error, if there is one. */
async function askOneToken({ endpoint, name, signal }: Probe, more?: object): Promise<unknown> {
  const body = { model: name, messages: [{ role: 'user', content: 'Hi' }], max_tokens: 1, ...more };
  return exchange(endpoint, `${endpoint.url}/chat/completions`, signal, body).catch((error: unknown) => {
    signal.throwIfAborted();
    return error;
  });
}

/** A server of another kind has no such path. */
async function ask<T>({ endpoint, signal }: Probe, path: string, body?: object): Promise<T | undefined> {
  return exchange<T>(endpoint, rootOf(endpoint) + path, signal, body).catch((error: unknown) => {
    if (error instanceof ModelError) return undefined;
    throw error;
  });
}
