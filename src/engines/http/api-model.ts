import type { Fields } from '../../core/fields.js';
import { type Capabilities, type ChatRequest, type Model, ModelError, type ReplyChunk } from '../../core/model.js';
import { asModelError, incompleteReply, rejectsTools } from './errors.js';
import type { ServedModel } from './served-model.js';

/** Dense text, such as numbers or minified code, has this few. */
const FEWEST_BYTES_PER_TOKEN = 2;

/** What differs between the two APIs. */
export interface Dialect {
  /** The fields that a request can do without, and that not every server takes. */
  extras(request: ChatRequest): Fields;
  /** Streams one reply, with no `end` if it was not finished. */
  send(request: ChatRequest, extras: Fields, signal: AbortSignal): AsyncIterable<ReplyChunk>;
}

/** A model behind an OpenAI-compatible or Anthropic server. */
export function apiModel(served: ServedModel, dialect: Dialect): Model {
  const { endpoint, name, window, remoteHost, sampling } = served;
  const can: Capabilities = { ...served.can };
  const refused = new Set<string>();

  /** A server that names a field in its refusal gets the loop's next try, and all later requests, without it. */
  function learnFrom(error: ModelError, extras: Fields): ModelError {
    if (error.kind !== 'fatal') return error;
    const named = Object.keys(extras).filter((key) => error.message.includes(key.replace('_kwargs', '')));
    for (const key of named) refused.add(key);
    const losesTools = can.tools && rejectsTools(error);
    if (losesTools) can.tools = false;
    return named.length || losesTools ? new ModelError('transient', error.message, 0) : error;
  }

  async function* chat(request: ChatRequest, signal: AbortSignal): AsyncGenerator<ReplyChunk> {
    const wanted = Object.entries(dialect.extras(request));
    const extras = Object.fromEntries(wanted.filter(([key, value]) => value !== undefined && !refused.has(key)));
    let isSilent = true;
    try {
      // A signal of its own, because the SDKs leave their listeners on the one that they are given.
      for await (const chunk of dialect.send(request, extras, AbortSignal.any([signal]))) {
        isSilent &&= chunk.type === 'end' && chunk.usage.inputTokens === 0;
        if (isSilent && mayOverflow(request, window)) break;
        yield chunk;
        if (chunk.type === 'end') return;
      }
      // LM Studio can answer a prompt that is too long with an empty stream.
      if (!isSilent || !mayOverflow(request, window)) throw incompleteReply(endpoint);
      throw new ModelError('overflow', 'The server sent nothing, so the conversation may not fit its window.');
    } catch (error) {
      signal.throwIfAborted();
      throw learnFrom(asModelError(endpoint, error), extras);
    }
  }

  return { name, window, can, sampling, remoteHost, chat };
}

function mayOverflow({ system, messages, tools }: ChatRequest, window: number): boolean {
  const text = JSON.stringify([system, messages, tools], (key, value) => (key === 'images' ? undefined : value));
  return Buffer.byteLength(text) / FEWEST_BYTES_PER_TOKEN > window;
}
