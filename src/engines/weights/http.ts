import { EnvHttpProxyAgent, fetch, type RequestInit, type Response } from 'undici';
import { codeOf, messageOf, UserError } from '../../core/errors.js';

const LOOKUP_TIMEOUT_MS = 15_000;
const STALL_TIMEOUT_MS = 300_000;

/** A request to the outside world. It gives only answers that succeeded. */
export type Http = (url: string, init?: RequestInit) => Promise<Response>;

export class HttpError extends UserError {
  constructor(
    message: string,
    /** Absent when nothing answered. */
    readonly status?: number,
  ) {
    super(message);
  }
}

/** Honours `HTTPS_PROXY` and `NO_PROXY`, as Ollama does and Node's own `fetch` does not. */
export function httpClient(env: NodeJS.ProcessEnv): Http {
  const variable = (name: string): string => env[name.toUpperCase()] || env[name] || '';
  const proxy = (name: string): string => variable(name).replace(/^(?!\w+:\/\/)(?=.)/, 'http://');
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: proxy('http_proxy'),
    httpsProxy: proxy('https_proxy'),
    noProxy: variable('no_proxy') === '*' ? '*' : `localhost,127.0.0.1,${variable('no_proxy')}`,
    headersTimeout: STALL_TIMEOUT_MS,
    bodyTimeout: STALL_TIMEOUT_MS,
  });
  return async (url, init) => {
    const { host } = new URL(url);
    const response = await fetch(url, { ...init, dispatcher }).catch((error: Error) => {
      throw new HttpError(`${host} cannot be reached (${reasonOf(error)})`);
    });
    if (response.ok) return response;
    await response.body?.cancel();
    throw new HttpError(`${host} answered with status ${response.status}`, response.status);
  };
}

/** For a small answer that somebody is waiting for. */
export function quickly(init: RequestInit = {}): RequestInit {
  return { ...init, signal: AbortSignal.timeout(LOOKUP_TIMEOUT_MS) };
}

function reasonOf(error: Error): string {
  if (error.cause instanceof Error) return reasonOf(error.cause);
  const code = codeOf(error);
  return code?.startsWith('E') ? code : messageOf(error);
}
