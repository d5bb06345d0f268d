import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { expect, test } from 'vitest';
import { signInFolder } from '../../src/commands/mcp/files.js';
import { parseServer } from '../../src/mcp/settings.js';
import { signIn } from '../../src/mcp/sign-in.js';
import { freePort, serve } from '../support/loopback.js';
import { mcpSession, NEVER } from './support.js';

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

async function streamable(request, response) {
  const transport = new StreamableHTTPServerTransport({});
  await pingServer(transport);
  await transport.handleRequest(request, response);
}

function olderSse() {
  let transport = null;
  return serve((request, response) => {
    if (request.url.startsWith('/messages')) return transport.handlePostMessage(request, response);
    if (request.method !== 'GET') return response.writeHead(405).end();
    transport = new SSEServerTransport('/messages', response);
    return pingServer(transport);
  });
}

/** An MCP server and, on another port, its sign-in service. Only `service.token` is accepted. */
async function protectedServer() {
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
    json(response, { issuer, ...endpoints, response_types_supported: ['code'] });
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

test('speaks Streamable HTTP, with the headers of its settings', async () => {
  const { url, service } = await protectedServer();
  const session = mcpSession({
    good: { url, headers: { Authorization: `Bearer ${service.token}` } },
    bad: { url, headers: { Authorization: 'Bearer wrong' } },
    gone: { url: `http://127.0.0.1:${await freePort()}` },
  });
  expect((await session.call('good__ping')).text).toBe('pong');
  expect(session.notices.sort()).toEqual([
    'MCP server bad is not running: it refused the credentials in its settings.',
    'MCP server gone is not running: it could not be reached (ECONNREFUSED).',
  ]);
});

test.each(['sse', undefined])('speaks the older SSE when the type is %s', async (type) => {
  expect((await mcpSession({ old: { type, url: await olderSse() } }).call('old__ping')).text).toBe('pong');
});

test("a server's question is answered with its defaults only if that is permitted", async () => {
  const { call } = mcpSession({ old: { type: 'sse', url: await olderSse() } });
  expect(await call('old__ask')).toMatchObject({
    asked: [{ kind: 'mcp', tool: 'ask:question', arguments: { question: 'Go?', answer: { keep: true } } }],
    text: '{"action":"accept","content":{"keep":true}}',
  });
  expect((await call('old__ask', {}, { allows: () => false })).text).toContain('"decline"');
});

test('signs in when told to, keeps the tokens private, refreshes them and forgets them', async () => {
  const { url, service } = await protectedServer();
  const entry = { url, headers: { 'X-Team': 'ours' } };
  const session = mcpSession({ work: entry });
  expect(await session.names()).toEqual([]);
  expect(session.notices).toEqual(['MCP server work is not running: it needs a sign-in: lcode mcp login work.']);
  expect(service.requests).toEqual([]);

  const signIns = signInFolder(session.config);
  const statuses = [];
  const visit = async (page) => {
    const callback = new URL(page).searchParams.get('redirect_uri');
    statuses.push((await fetch(`${callback}?code=stale&state=other`)).status);
    await fetch(page);
  };
  expect(await signIn(parseServer(entry, {}), { signIns, visit, signal: NEVER })).toBe(true);
  expect(statuses).toEqual([404]);
  expect(readdirSync(signIns).map((name) => statSync(join(signIns, name)).mode & 0o777)).toEqual([0o600]);

  service.denies = true;
  await expect(signIn(parseServer(entry, {}), { signIns, visit, signal: NEVER })).rejects.toThrow('access_denied');

  await session.slash('mcp', 'restart work');
  for (const issued of [2, 3]) {
    service.token = 'expired';
    expect((await session.call('work__ping')).text).toBe('pong');
    expect(service.issued).toBe(issued);
  }
  expect(service.requests.filter(({ headers }) => headers['x-team'])).toEqual([]);

  expect(await session.slash('mcp', 'logout work')).toMatch(/^Signed out of work[\s\S]*needs a sign-in/);
  expect(readdirSync(signIns)).toEqual([]);
});
