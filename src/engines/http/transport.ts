import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { send } from '../../net/send.js';
import { credentials, type Endpoint } from './endpoint.js';
import { asModelError, Refusal } from './errors.js';

const ANTHROPIC_VERSION = '2023-06-01';

export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** The options under which an SDK does nothing by itself. The loop retries, and only the user gives up waiting. */
export function sdkOptions(fetch: Fetch) {
  // A key must be given, or the SDK looks for one. It is never sent: `transport` writes the headers.
  return { fetch, apiKey: 'unused', maxRetries: 0, timeout: 2 ** 31 - 1, logLevel: 'off' } as const;
}

/** The `fetch` for one endpoint. It ignores the caller's headers, since the SDKs add some from the environment. */
export function transport(endpoint: Endpoint): Fetch {
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'lcode',
    ...(endpoint.api === 'anthropic' && { 'anthropic-version': ANTHROPIC_VERSION }),
    ...credentials(endpoint),
  };
  return async (url, { body, signal } = {}) => {
    const incoming = await send(String(url), { headers, signal: signal ?? undefined }, body as string | undefined);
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
    return (await (await transport(endpoint)(url, { signal, body: JSON.stringify(body) })).json()) as T;
  } catch (error) {
    throw signal.aborted ? signal.reason : asModelError(endpoint, error);
  }
}
