import { UserError } from '../../core/errors.js';
import { isLoopback } from '../../core/hosts.js';

export type Api = 'openai' | 'anthropic';

const MAKERS = {
  openai: { origin: 'https://api.openai.com', variable: 'OPENAI_API_KEY' },
  anthropic: { origin: 'https://api.anthropic.com', variable: 'ANTHROPIC_API_KEY' },
};
const OWN_VARIABLE = 'LCODE_API_KEY';

/** Where requests go, and the key that may go with them. */
export interface Endpoint {
  api: Api;
  /** The URL that `/models` and the chat path are added to, such as `http://127.0.0.1:8080/v1`. */
  url: string;
  key?: string;
  /** The environment variable that holds the key, or would. */
  keyVariable: string;
  isMaker: boolean;
  remoteHost?: string;
}

/** A maker's key goes only to that maker's host, and lcode's own only to a configured base URL. */
export function resolveEndpoint(api: Api, baseUrl: string | undefined, env: NodeJS.ProcessEnv): Endpoint {
  const maker = MAKERS[api];
  const url = new URL(baseUrl ?? maker.origin);
  if (url.username || url.password || url.search) {
    throw new UserError(`base_url must not hold a login or a query. Put a key in ${OWN_VARIABLE}.`);
  }
  const isMaker = url.origin === maker.origin;
  const keyVariable = !isMaker || (baseUrl && env[OWN_VARIABLE]) ? OWN_VARIABLE : maker.variable;
  const key = env[keyVariable]?.trim() || undefined;
  if (isMaker && !key) {
    throw new UserError(`Name your server with --base-url, or set ${keyVariable} to send your code to ${url.host}.`);
  }
  if (key && !/^[ -~]+$/.test(key))
    throw new UserError(`${keyVariable} holds characters that no key has. Set it again.`);
  const remoteHost = isLoopback(url.href) ? undefined : url.host;
  return { api, url: url.origin + versionedPath(api, url.pathname), key, keyVariable, isMaker, remoteHost };
}

/** People paste the server's address, its `/v1`, or the whole chat URL. */
function versionedPath(api: Api, pasted: string): string {
  const path = pasted.replace(/\/+$/, '').replace(/\/(chat\/completions|messages)$/, '');
  const needsVersion = api === 'anthropic' ? !path.endsWith('/v1') : path === '';
  return needsVersion ? `${path}/v1` : path;
}

/** The server's own root, where its native API is. */
export function rootOf({ url }: Endpoint): string {
  return url.replace(/\/v1$/, '');
}

export function credentials({ api, key, isMaker }: Endpoint): Record<string, string> {
  const isAnthropic = api === 'anthropic';
  return {
    ...(key && isAnthropic && { 'x-api-key': key }),
    // Servers that imitate Anthropic's API often check only this header.
    ...(key && !(isAnthropic && isMaker) && { authorization: `Bearer ${key}` }),
  };
}
