import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { Endpoint } from './endpoint.js';
import { asModelError, Refusal } from './errors.js';

const ANTHROPIC_VERSION = '2023-06-01';

export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** The options under which an SDK does nothing by itself. The loop retries, and only the user gives up waiting. */
export function sdkOptions(fetch: Fetch) {
  // A key must be given, or the SDK looks for one. It is never sent: `transport` writes the headers.
  return { fetch, apiKey: 'unused', maxRetries: 0, timeout: 2 ** 31 - 1, logLevel: 'off' } as const;
}

/**
 * The `fetch` for one endpoint. Unlike Node's, it waits without limit and follows no redirect, which would take the
 * code and the key elsewhere. It ignores the caller's headers, since the SDKs add some from the environment.
 */
export function transport(endpoint: Endpoint): Fetch {
  const headers = headersFor(endpoint);
  return async (url, { method, body, signal } = {}) => {
    const { request } = await (endpoint.url.startsWith('https:') ? import('node:https') : import('node:http'));
    const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
      // A connection of its own: a pooled one could have been closed by the server in the meantime.
      const options = { method, headers, signal: signal ?? undefined, agent: false };
      request(String(url), options, resolve).on('error', reject).end(body);
    });
    const {
      statusCode = 500,
      headers: { 'content-type': type = '' },
    } = incoming;
    if (statusCode < 300 && !type.includes('json')) return new Response(Readable.toWeb(incoming) as ReadableStream);
    const answer = await text(incoming);
    // Some servers report a failure under status 200.
    if (statusCode < 300 && !/^\s*\{\s*"error"\s*:\s*["{]/.test(answer)) return new Response(answer);
    throw new Refusal(answer, statusCode, incoming.headers);
  };
}

/** A GET, or with a body a POST, of JSON. Throws `ModelError`. */
export async function exchange<T>(endpoint: Endpoint, url: string, signal: AbortSignal, body?: object): Promise<T> {
  try {
    const init = { signal, method: body ? 'POST' : 'GET', body: JSON.stringify(body) };
    return (await (await transport(endpoint)(url, init)).json()) as T;
  } catch (error) {
    throw signal.aborted ? signal.reason : asModelError(endpoint, error);
  }
}

function headersFor({ api, key, isMaker }: Endpoint): Record<string, string> {
  const isAnthropic = api === 'anthropic';
  return {
    'content-type': 'application/json',
    'user-agent': 'lcode',
    ...(isAnthropic && { 'anthropic-version': ANTHROPIC_VERSION }),
    ...(key && isAnthropic && { 'x-api-key': key }),
    // Servers that imitate Anthropic's API often check only this header.
    ...(key && !(isAnthropic && isMaker) && { authorization: `Bearer ${key}` }),
  };
}
