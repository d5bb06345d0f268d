import {
  createPrivateKeyJwtAuth,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client';
import { UserError } from '../core/errors.js';
import type { RemoteSettings } from './settings.js';
import type { SignInStore } from './sign-in-store.js';

/** A sign-in that a person is attending. */
export interface BrowserFlow {
  redirectUrl: string;
  state: string;
  visit(url: URL): void;
}

/** Servers of 2025 name an issuer at another path of their origin, which the SDK refuses. The provider checks the origin in its place. */
export const OWN_ISSUER_CHECK = { skipIssuerMetadataValidation: true };

/** With no `flow` it can refresh tokens, or get them with a machine's credentials, and never opens a browser. */
export function oauthProvider(settings: RemoteSettings, store: SignInStore, flow?: BrowserFlow): OAuthClientProvider {
  const { grant, clientId, clientSecret, privateKey, algorithm, scope } = settings.oauth;
  // The SDK takes a provider with no redirect for a machine's.
  const redirectUrl = grant ? undefined : (flow?.redirectUrl ?? 'http://127.0.0.1/callback');
  let verifier = '';
  let discovery: OAuthDiscoveryState | undefined;
  const provider: OAuthClientProvider = {
    redirectUrl,
    clientMetadata: {
      client_name: 'lcode',
      redirect_uris: redirectUrl ? [redirectUrl] : [],
      grant_types: grant ? [grant] : ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      scope,
    },
    clientInformation() {
      const { client } = store.read();
      return clientId ? { client_id: clientId, client_secret: clientSecret, issuer: client?.issuer } : client;
    },
    // A secret from the settings stays there.
    saveClientInformation: (client) =>
      store.update({ client: clientId ? { client_id: clientId, issuer: client.issuer } : client }),
    tokens: () => store.read().tokens,
    saveTokens: (tokens) => store.update({ tokens }),
    invalidateCredentials: (what) => {
      if (what === 'all' || what === 'tokens') store.update({ tokens: undefined });
    },
    redirectToAuthorization: (url) => flow?.visit(url),
    state: () => flow?.state ?? '',
    codeVerifier: () => verifier,
    saveCodeVerifier: (value) => {
      verifier = value;
    },
    discoveryState: () => discovery,
    saveDiscoveryState: (value) => {
      const [asked, issuer = asked] = [value.authorizationServerUrl, value.authorizationServerMetadata?.issuer];
      if (new URL(issuer).origin !== new URL(asked).origin)
        throw new UserError(`its sign-in service at ${asked} claims to be ${issuer}`);
      discovery = value;
    },
  };
  if (grant) provider.prepareTokenRequest = () => new URLSearchParams({ grant_type: grant, ...(scope && { scope }) });
  if (clientId && privateKey) {
    const claims = { issuer: clientId, subject: clientId };
    provider.addClientAuthentication = createPrivateKeyJwtAuth({ ...claims, privateKey, alg: algorithm });
  }
  return provider;
}
