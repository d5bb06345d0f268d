import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { ModelError } from '../../core/model.js';
import { oneLine } from '../../core/text.js';
import type { Endpoint } from './endpoint.js';
import type { Facts } from './served-model.js';
import { exchange } from './transport.js';

const LOADING_POLL_MS = 250;
const NAMES_SHOWN = 8;

/** Servers fill these fields in their own ways, so one that has another shape counts as absent. */
const maybe = <T extends z.ZodType>(type: T) => type.optional().catch(undefined);
const tokens = maybe(z.int().positive());
const words = maybe(z.array(z.string()));
const support = z.object({ supported: z.boolean() });

const entrySchema = z.object({
  id: z.string(),
  owned_by: maybe(z.string()),
  // vLLM and SGLang
  max_model_len: tokens,
  // OpenRouter and Kimi; Groq; Mistral
  context_length: tokens,
  context_window: tokens,
  max_context_length: tokens,
  supported_parameters: words,
  architecture: maybe(z.object({ input_modalities: words })),
  // Anthropic
  max_input_tokens: tokens,
  max_tokens: tokens,
  capabilities: maybe(
    z.object({
      image_input: maybe(support),
      thinking: maybe(z.object({ types: z.record(z.string(), maybe(support)) })),
    }),
  ),
});

export type ModelListing = z.output<typeof entrySchema>;

/** LM Studio always lists an embedding model of its own. */
export const canChat = ({ id }: ModelListing): boolean => !/embed/i.test(id);

/** The server's entry for a model, or with no name for its only one. Servers also take names that they do not list. */
export async function findEntry(
  endpoint: Endpoint,
  name: string | undefined,
  signal: AbortSignal,
): Promise<ModelListing> {
  // A model that is named may work where the list does not: some servers have none, and some keys may not read it.
  const orNothing = (error: unknown) => {
    if (!name || !(error instanceof ModelError) || error.kind === 'unreachable') throw error;
  };
  if (name && endpoint.isMaker) {
    // Unlike the list, this resolves an alias.
    const entry = await exchange(endpoint, `${endpoint.url}/models/${encodeURIComponent(name)}`, signal).catch(
      orNothing,
    );
    return { ...entrySchema.safeParse(entry).data, id: name };
  }
  const entries = (await listModels(endpoint, signal).catch(orNothing)) ?? [];
  // One server has one owner, which tells what kind of server it is.
  if (name) return entries.find(({ id }) => id === name) ?? { id: name, owned_by: entries[0]?.owned_by };
  const [only, ...others] = entries.filter(canChat);
  if (only && !others.length) return only;
  const { host } = new URL(endpoint.url);
  if (!only) throw new UserError(`${host} lists no model. Load one there, or name one with --model.`);
  const names = [only, ...others].slice(0, NAMES_SHOWN).map(({ id }) => oneLine(id));
  const more = others.length >= NAMES_SHOWN ? ', …' : '';
  throw new UserError(`${host} has several models. Choose one with --model: ${names.join(', ')}${more}`);
}

export async function chatModels(endpoint: Endpoint, signal: AbortSignal): Promise<string[]> {
  return (await listModels(endpoint, signal)).filter(canChat).map(({ id }) => id);
}

export function factsOf(entry: ModelListing): Facts {
  const { capabilities, supported_parameters: parameters } = entry;
  const types = capabilities?.thinking?.types;
  return {
    window:
      entry.max_model_len ??
      entry.context_length ??
      entry.context_window ??
      entry.max_context_length ??
      entry.max_input_tokens,
    maxOutput: entry.max_tokens,
    thinkingTypes: types && Object.keys(types).filter((type) => types[type]?.supported),
    can: {
      tools: parameters?.includes('tools'),
      vision: capabilities?.image_input?.supported ?? entry.architecture?.input_modalities?.includes('image'),
    },
  };
}

async function listModels(endpoint: Endpoint, signal: AbortSignal): Promise<ModelListing[]> {
  for (;;) {
    try {
      const answer = await exchange<{ data?: unknown } | null>(endpoint, `${endpoint.url}/models`, signal);
      return z.array(entrySchema).safeParse(answer?.data ?? answer).data ?? [];
    } catch (error) {
      // llama-server answers every request so until the weights are in memory.
      if (!(error instanceof ModelError && /loading model/i.test(error.message))) throw error;
      await sleep(LOADING_POLL_MS, undefined, { signal });
    }
  }
}
