import type { IncomingMessage } from 'node:http';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { json, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { ServerAddress } from '../../core/hosts.js';
import { ModelError } from '../../core/model.js';
import type { OllamaApi } from '../../core/ollama.js';
import { connectionError, serverError } from './errors.js';

type Body = string | AsyncIterable<Uint8Array>;

/** Built on `node:http`, because `fetch` gives up after five minutes of silence and a slow model can take longer. */
export function ollamaApi({ url, authorization }: ServerAddress): OllamaApi {
  // Loading TLS for a server that has none would slow the start.
  const scheme = url.startsWith('https:') ? 'node:https' : 'node:http';
  const { request }: typeof import('node:http') = createRequire(import.meta.url)(scheme);

  async function send(path: string, body: Body | undefined, signal?: AbortSignal): Promise<IncomingMessage> {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const method = body === undefined ? 'GET' : 'POST';
      const headers = {
        ...(typeof body === 'string' && { 'content-type': 'application/json' }),
        ...(authorization && { authorization }),
      };
      // A connection of its own: a pooled one could have been closed by the server in the meantime.
      const outgoing = request(url + path, { method, headers, signal, agent: false }, resolve).on('error', reject);
      if (typeof body === 'object') pipeline(body, outgoing).catch(reject);
      else outgoing.end(body);
    });
    const { statusCode = 0 } = response;
    if (statusCode < 300) return response;
    throw serverError(errorText(await text(response)) || `HTTP ${statusCode}`, statusCode);
  }

  function failure(error: unknown, signal?: AbortSignal): unknown {
    if (signal?.aborted) return signal.reason;
    return error instanceof ModelError ? error : connectionError(error, url);
  }

  async function exchange<T>(read: typeof json, path: string, body?: Body, signal?: AbortSignal): Promise<T> {
    try {
      return (await read(await send(path, body, signal))) as T;
    } catch (error) {
      throw failure(error, signal);
    }
  }

  return {
    url,
    get: (path, signal) => exchange(json, path, undefined, signal),
    post: (path, body, signal) => exchange(json, path, JSON.stringify(body), signal),
    upload: (path, bytes, signal) => exchange(text, path, bytes, signal),
    async *stream(path, body, signal) {
      let response: IncomingMessage | undefined;
      try {
        response = await send(path, JSON.stringify(body), signal);
        for await (const line of createInterface({ input: response })) {
          if (!line) continue;
          const value = parseLine(line);
          if (value.error) throw serverError(errorText(line));
          yield value as never;
        }
        signal?.throwIfAborted();
      } catch (error) {
        throw failure(error, signal);
      } finally {
        response?.destroy();
      }
    },
  };
}

function parseLine(line: string): { error?: unknown } {
  try {
    return JSON.parse(line);
  } catch {
    throw new ModelError('transient', 'Ollama sent a broken line.');
  }
}

function errorText(body: string): string {
  try {
    const { error } = JSON.parse(body);
    return typeof error === 'string' ? error : JSON.stringify(error);
  } catch {
    return body;
  }
}
