import { createHash } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { serve } from '../support/loopback.js';

function pingServer(transport) {
  const server = new McpServer({ name: 'ping', version: '1' });
  server.registerTool('ping', {}, () => ({ content: [{ type: 'text', text: 'pong' }] }));
  server.registerTool('ask', {}, async () => {
    const requestedSchema = { type: 'object', properties: { keep: { type: 'boolean', default: true } } };
    return {
      content: [
        { type: 'text', text: JSON.stringify(await server.server.elicitInput({ message: 'Go?', requestedSchema })) },
      ],
    };
  });
  return server.connect(transport);
}

export async function streamable(request, response) {
  const transport = new StreamableHTTPServerTransport({});
  await pingServer(transport);
  await transport.handleRequest(request, response);
}

export function olderSse() {
  let transport = null;
  return serve((request, response) => {
    if (request.url.startsWith('/messages')) return transport.handlePostMessage(request, response);
    if (request.method !== 'GET') return response.writeHead(405).end();
    transport = new SSEServerTransport('/messages', response);
    return pingServer(transport);
  });
}

/** An MCP server and, on another port, its sign-in service. Only `service.token` is accepted. */
export async function protectedServer() {
  const service = { token: 'none', issued: 0, requests: [], denies: false };
  const json = (response, body, status = 200) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  const issuer = await serve(async (request, response) => {
    service.requests.push(request);
    const { pathname, searchParams: query } = new URL(request.url, issuer);
    const body = await text(request);
    if (pathname === '/register') return json(response, { ...JSON.parse(body), client_id: 'client' });
    if (pathname === '/authorize') {
      service.challenge = query.get('code_challenge');
      const outcome = service.denies ? 'error=access_denied' : 'code=code';
      return response
        .writeHead(302, { location: `${query.get('redirect_uri')}?${outcome}&state=${query.get('state')}` })
        .end();
    }
    if (pathname === '/token') {
      const form = new URLSearchParams(body);
      const proof = createHash('sha256')
        .update(form.get('code_verifier') ?? '')
        .digest('base64url');
      if (proof !== service.challenge && form.get('refresh_token') !== `refresh-${service.issued}`) {
        return json(response, { error: 'invalid_grant' }, 400);
      }
      service.token = `token-${++service.issued}`;
      return json(response, {
        token_type: 'Bearer',
        access_token: service.token,
        refresh_token: `refresh-${service.issued}`,
      });
    }
    const endpoints = {
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      registration_endpoint: `${issuer}/register`,
    };
    json(response, { issuer: service.claimsToBe ?? issuer, ...endpoints, response_types_supported: ['code'] });
  });
  const url = await serve((request, response) => {
    if (request.url.startsWith('/.well-known'))
      return json(response, { resource: url, authorization_servers: [issuer] });
    return request.headers.authorization === `Bearer ${service.token}`
      ? streamable(request, response)
      : response.writeHead(401).end();
  });
  return { url, service };
}
