import type { IncomingMessage, RequestOptions } from 'node:http';
import { pipeline } from 'node:stream/promises';

export type Body = string | AsyncIterable<Uint8Array>;

/**
 * Sends one request, and gives the answer as soon as it begins. Unlike `fetch`, it waits as long as a slow model takes,
 * and follows no redirect, which would take the code and the key elsewhere.
 */
export async function send(url: string | URL, options: RequestOptions, body?: Body): Promise<IncomingMessage> {
  // Loading TLS for a server that has none would slow the start.
  const { request } = await (String(url).startsWith('https:') ? import('node:https') : import('node:http'));
  return new Promise((resolve, reject) => {
    // A connection of its own: a pooled one could have been closed by the server in the meantime.
    const outgoing = request(
      url,
      { method: body === undefined ? 'GET' : 'POST', ...options, agent: false },
      resolve,
    ).on('error', reject);
    if (typeof body === 'object') pipeline(body, outgoing).catch(reject);
    else outgoing.end(body);
  });
}
