import {
  extractWWWAuthenticateParams,
  type FetchLike,
  InsufficientScopeError,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { type BrowserFlow, OWN_ISSUER_CHECK, oauthProvider } from './oauth.js';
import type { RemoteSettings } from './settings.js';
import type { SignInStore } from './sign-in-store.js';

/** The routes to try, in order: an older server speaks only SSE, and its settings seldom say so. */
export function remoteRoutes(settings: RemoteSettings, store: SignInStore, flow?: BrowserFlow) {
  const url = new URL(settings.url);
  const authProvider = oauthProvider(settings, store, flow);
  // Otherwise a 401 would have the SDK register lcode with the server's maker, with nobody there to sign in.
  const canAuthorize = flow || settings.oauth.grant || store.read().tokens;
  const options = {
    ...OWN_ISSUER_CHECK,
    authProvider: canAuthorize ? authProvider : undefined,
    fetch: fetchFor(settings, store),
  };
  const streamable = [false, true].map((isStateless) => ({
    transport: new StreamableHTTPClientTransport(url, options),
    isStateless,
  }));
  return {
    routes: [...(settings.type === 'sse' ? [] : streamable), { transport: new SSEClientTransport(url, options) }],
    authProvider,
  };
}

/** The settings' headers go to the server alone, and not to the sign-in service that it names. */
function fetchFor(settings: RemoteSettings, store: SignInStore): FetchLike {
  const { origin } = new URL(settings.url);
  return async (url, init) => {
    if (new URL(url).origin !== origin) return fetch(url, init);
    const headers = new Headers(init?.headers);
    for (const [name, value] of Object.entries(settings.headers)) headers.set(name, value);
    const response = await fetch(url, { ...init, headers });
    const { error, scope } = extractWWWAuthenticateParams(response);
    if (error === 'insufficient_scope' && scope) store.update({ missingScope: scope });
    return response;
  };
}

export function httpStatusOf(error: unknown): number | undefined {
  if (error instanceof UnauthorizedError) return 401;
  if (error instanceof InsufficientScopeError) return 403;
  if (error instanceof SdkHttpError) return error.status;
  return error instanceof SseError ? error.code : undefined;
}

/** Sends the server the end of the session, which it would otherwise keep in memory. */
export async function endSession(transport: Transport | undefined): Promise<void> {
  if (transport instanceof StreamableHTTPClientTransport) await transport.terminateSession().catch(() => {});
}
