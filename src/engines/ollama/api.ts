import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { json, text } from 'node:stream/consumers';
import { type ChatRequest, type CreateRequest, Ollama, type ShowRequest } from 'ollama/browser';
import { attempt } from '../../core/errors.js';
import { isFields, parseJson } from '../../core/fields.js';
import type { ServerAddress } from '../../core/hosts.js';
import { ModelError } from '../../core/model.js';
import { type Body, send } from '../../net/send.js';
import { connectionError, serverError } from './errors.js';

/** Ollama's API. Calls throw `ModelError`, wait without limit, and stop at once on an abort. */
export class OllamaApi {
  readonly url: string;
  readonly #headers: Record<string, string>;

  constructor({ url, authorization }: ServerAddress) {
    this.url = url;
    this.#headers = authorization ? { authorization } : {};
  }

  async version(signal?: AbortSignal): Promise<string> {
    return (await this.#client(signal).version()).version;
  }

  async installed(signal?: AbortSignal): Promise<InstalledModel[]> {
    return (await this.#client(signal).list()).models ?? [];
  }

  async loaded(signal?: AbortSignal): Promise<LoadedModel[]> {
    return (await this.#client(signal).ps()).models ?? [];
  }

  show(request: ShowRequest & { verbose?: boolean }, signal?: AbortSignal): Promise<ShownModel> {
    // The package types `model_info` as a Map, which JSON cannot hold.
    return this.#client(signal).show(request) as Promise<unknown> as Promise<ShownModel>;
  }

  async *chat(request: ChatRequest, signal: AbortSignal) {
    const stream = await this.#client(signal).chat({ ...request, stream: true });
    try {
      yield* stream;
    } finally {
      // The package leaves the connection open when its reader stops early, and the model would write on.
      stream.abort();
    }
  }

  async unload(request: ChatRequest, signal: AbortSignal): Promise<void> {
    await this.#client(signal).chat({ ...request, messages: [], keep_alive: 0, stream: false });
  }

  pull(model: string) {
    return this.#client().pull({ model, stream: true });
  }

  async create(request: CreateRequest & { files?: object; renderer?: string; parser?: string }): Promise<void> {
    for await (const _progress of await this.#client().create({ ...request, stream: true }));
  }

  /** The package has no call for this. */
  async upload(digest: string, bytes: AsyncIterable<Uint8Array>): Promise<void> {
    await this.#send(`${this.url}/api/blobs/${digest}`, {}, bytes).then(text).catch(this.#fail());
  }

  /** The package's calls take no signal, so each gets a client of its own. */
  #client(outer?: AbortSignal): Ollama {
    const fail = this.#fail(outer);
    const fetch = async (url: string, init: { body?: string; signal?: AbortSignal }) => {
      const signal = AbortSignal.any([outer, init.signal].filter((one) => one !== undefined));
      const headers = { 'content-type': 'application/json' };
      const response = await this.#send(url, { headers, signal }, init.body).catch(fail);
      // Only what the package reads of a Response: making a real one loads all of Node's fetch.
      const getReader = () => {
        const lines = checkedLines(response);
        return { read: () => lines.next().catch(fail) };
      };
      return { ok: true, json: () => json(response).catch(fail), body: { getReader } };
    };
    return new Ollama({ host: this.url, fetch: fetch as unknown as typeof globalThis.fetch });
  }

  async #send(url: string, options: { headers?: object; signal?: AbortSignal }, body?: Body): Promise<IncomingMessage> {
    const response = await send(url, { ...options, headers: { ...options.headers, ...this.#headers } }, body);
    const { statusCode = 0 } = response;
    if (statusCode < 300) return response;
    throw serverError(errorText(await text(response)) || `HTTP ${statusCode}`, statusCode);
  }

  #fail(signal?: AbortSignal): (error: unknown) => never {
    return (error) => {
      signal?.throwIfAborted();
      throw error instanceof ModelError ? error : connectionError(error, this.url);
    };
  }
}

/** The package would print a broken line and go on. It stops reading at the last line, so any end is too early. */
async function* checkedLines(response: IncomingMessage): AsyncGenerator<Buffer, never> {
  try {
    for await (const line of createInterface({ input: response })) {
      if (!line) continue;
      const value = parseJson(line);
      if (!isFields(value)) throw new ModelError('transient', 'Ollama sent a broken line.');
      if (value.error) throw serverError(errorText(line));
      yield Buffer.from(`${line}\n`);
    }
    throw new ModelError('transient', 'Ollama ended its answer before it was complete.');
  } finally {
    response.destroy();
  }
}

function errorText(body: string): string {
  const error = attempt(() => JSON.parse(body).error) ?? body;
  return typeof error === 'string' ? error : JSON.stringify(error);
}

/** The answer of `/api/show`. Arrays in `model_info` are null unless the request says `verbose`. */
export interface ShownModel {
  capabilities?: string[];
  model_info?: Record<string, unknown>;
  projector_info?: Record<string, unknown>;
  modelfile?: string;
  template?: string;
  system?: string;
  parameters?: string;
  thinking?: { values?: unknown[] };
  remote_host?: string;
  remote_model?: string;
}

/** A row of `/api/tags`. */
export interface InstalledModel {
  name: string;
  size: number;
  digest: string;
  remote_host?: string;
  remote_model?: string;
}

/** A row of `/api/ps`. */
export interface LoadedModel {
  name: string;
  size: number;
  size_vram: number;
  context_length?: number;
}
