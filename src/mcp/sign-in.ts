import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { auth } from '@modelcontextprotocol/client';
import { UserError } from '../core/errors.js';
import { isLoopback } from '../core/hosts.js';
import { closeClient, explain, openClient, type Route } from './client.js';
import { OWN_ISSUER_CHECK } from './oauth.js';
import { listOffer } from './offer.js';
import { remoteRoutes } from './remote.js';
import type { RemoteSettings } from './settings.js';
import { fileStore, memoryStore } from './sign-in-store.js';

const WAIT_MINUTES = 5;

interface SignInOptions {
  /** The folder for tokens. */
  signIns: string;
  /** Sends the user to the sign-in page. */
  visit(url: string): void;
  signal: AbortSignal;
}

/** Signs in through the browser, and says whether the server wanted that. An earlier sign-in stays until this one works. */
export async function signIn(settings: RemoteSettings, { signIns, visit, signal }: SignInOptions): Promise<boolean> {
  const stored = fileStore(signIns, settings.url);
  const draft = memoryStore();
  const callback = await listenForCode(settings.oauth.callbackPort);
  try {
    let page: URL | undefined;
    const { routes, authProvider } = remoteRoutes(settings, draft, {
      ...callback,
      visit: (url) => {
        page = url;
      },
    });
    // Only the server's refusal tells where to sign in, and some let a client as far as the list of tools.
    await probe(routes, settings, signal).catch((error) => {
      if (!page) throw error;
    });
    const { missingScope } = stored.read();
    if (!page && missingScope) await auth(authProvider, { ...OWN_ISSUER_CHECK, serverUrl: settings.url });
    if (page) {
      visit(signInPage(page, [settings.oauth.scope, missingScope]));
      await auth(authProvider, { ...OWN_ISSUER_CHECK, serverUrl: settings.url, ...(await callback.code(signal)) });
    }
    const { client, tokens } = draft.read();
    if (tokens) stored.update({ client, tokens });
    return Boolean(tokens);
  } catch (error) {
    signal.throwIfAborted();
    throw new UserError(`The sign-in failed: ${explain(error)}.`);
  } finally {
    callback.close();
  }
}

async function probe(routes: Route[], settings: RemoteSettings, signal: AbortSignal): Promise<void> {
  const client = await openClient(routes, signal);
  await listOffer(client, settings).finally(() => closeClient(client));
}

function signInPage(page: URL, moreScopes: (string | undefined)[]): string {
  // The address is the server's choice, and is about to be handed to the desktop.
  if (page.protocol !== 'https:' && !(page.protocol === 'http:' && isLoopback(page.href))) {
    throw new UserError('its sign-in page is not served over https');
  }
  const scopes = [page.searchParams.get('scope'), ...moreScopes].flatMap((scope) => scope?.split(' ') ?? []);
  if (scopes.length > 0) page.searchParams.set('scope', [...new Set(scopes)].join(' '));
  return page.href;
}

async function listenForCode(port = 0) {
  const state = randomUUID();
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening').catch(() => {
    throw new UserError(`Port ${port} is not free. Close what uses it, or change oauth.callbackPort.`);
  });
  const answered = new Promise<URLSearchParams>((resolve) => {
    server.on('request', (request, response) => {
      const query = new URLSearchParams(request.url?.split('?').slice(1).join('?'));
      if (query.get('state') !== state) return void response.writeHead(404).end();
      response.writeHead(200, { 'content-type': 'text/plain', connection: 'close' });
      response.once('close', () => resolve(query)).end('You can close this page and return to lcode.');
    });
  });
  return {
    state,
    redirectUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    async code(signal: AbortSignal): Promise<{ authorizationCode: string; iss?: string }> {
      const query = await Promise.race([answered, delay(WAIT_MINUTES * 60_000, undefined, { signal, ref: false })]);
      if (!query) throw new UserError(`the browser did not come back within ${WAIT_MINUTES} minutes`);
      const code = query.get('code');
      if (!code) throw new UserError(query.get('error_description') ?? query.get('error') ?? 'no code came back');
      return { authorizationCode: code, iss: query.get('iss') ?? undefined };
    },
    close: () => server.close().closeAllConnections(),
  };
}
