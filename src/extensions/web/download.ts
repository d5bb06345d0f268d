import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { isIP, type LookupFunction } from 'node:net';
import { pipeline } from 'node:stream';
import { createUnzip } from 'node:zlib';
import type { WebEffect } from '../../core/effect.js';
import { UserError } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import type { RunContext } from '../../core/tool.js';
import { send } from '../../net/send.js';
import { evidentAddresses, isPrivateAddress } from './address.js';
import { exchange, readBody } from './limits.js';

const MAX_REDIRECTS = 5;
const HEADERS = {
  accept: 'text/markdown, text/html;q=0.9, */*;q=0.8',
  'accept-encoding': 'gzip',
  'user-agent': `lcode/${LCODE_VERSION}`,
};

export interface Download {
  /** Where the redirects ended. */
  url: URL;
  contentType: string;
  body: Buffer;
}

export type Resolve = (hostname: string) => Promise<string[]>;

const resolveByDns: Resolve = async (hostname) => (await lookup(hostname, { all: true })).map((one) => one.address);

export function webUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new UserError(`"${oneLine(text)}" is not an http or https URL.`);
  // "https://docs.example@other.example" reads as the wrong site at an approval prompt.
  if (url.username || url.password) throw new UserError('A URL with a user name or password is not fetched.');
  url.hash = '';
  return url;
}

/** What fetching a URL would do, as far as that is known with nothing sent. */
export function fetchEffect(url: URL): WebEffect {
  const privateAddress = evidentAddresses(url.hostname).find(isPrivateAddress);
  return { kind: 'web', target: url.href, host: url.hostname, ...(privateAddress && { privateAddress }) };
}

/** Fetches a URL whose `fetchEffect` is approved. Redirects and names of private addresses go through `permit`. */
export async function download(start: URL, context: RunContext, resolve = resolveByDns): Promise<Download> {
  let url = start;
  for (let redirects = 0; ; redirects++) {
    const addresses = await checkedAddresses(url, context, resolve);
    const answer = await exchange(url.host, context.signal, (signal) => get(url, addresses, signal));
    if (!(answer instanceof URL)) return answer;
    if (redirects === MAX_REDIRECTS) throw new UserError(`${start.href} redirects more than ${MAX_REDIRECTS} times.`);
    url = answer;
    await context.permit(fetchEffect(url));
  }
}

async function checkedAddresses(url: URL, context: RunContext, resolve: Resolve): Promise<string[]> {
  const evident = evidentAddresses(url.hostname);
  if (evident.length > 0) return evident;
  const found = await exchange(url.hostname, context.signal, (signal) => {
    signal.throwIfAborted();
    // The system's resolver cannot be cancelled, only left behind.
    return Promise.race([resolve(url.hostname), once(signal, 'abort').then(() => Promise.reject(signal.reason))]);
  });
  const open = found.filter((address) => !isPrivateAddress(address));
  if (open.length > 0) return open;
  const privateAddress = found.find((address) => isIP(address) === 4) ?? found[0];
  if (!privateAddress) throw new UserError(`${url.hostname} has no address.`);
  await context.permit({ ...fetchEffect(url), privateAddress });
  return [privateAddress];
}

/** Gives the page, or the URL that it redirects to. */
async function get(url: URL, addresses: string[], signal: AbortSignal): Promise<Download | URL> {
  // A second look-up could give another address than the one that was checked.
  const checked = addresses.map((address) => ({ address, family: isIP(address) }));
  const pinned: LookupFunction = (_name, _options, done) => process.nextTick(done, null, checked);
  const options = { headers: HEADERS, signal, lookup: pinned, autoSelectFamily: true };
  const response = await send(url, options);
  try {
    const { statusCode = 0, headers } = response;
    if (statusCode >= 300 && statusCode < 400 && headers.location) return webUrl(headers.location, url);
    if (statusCode >= 300) throw new UserError(`${url.href} answered with HTTP status ${statusCode}.`);
    const zipped = /gzip|deflate/i.test(headers['content-encoding'] ?? '');
    const body = await readBody(zipped ? pipeline(response, createUnzip(), () => {}) : response);
    return { url, contentType: headers['content-type'] ?? '', body };
  } finally {
    response.destroy();
  }
}
