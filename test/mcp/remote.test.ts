import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { signInFolder } from '../../src/mcp/files.js';
import { parseServer } from '../../src/mcp/settings.js';
import { signIn } from '../../src/mcp/sign-in.js';
import { freePort, serve } from '../support/loopback.js';
import { olderSse, protectedServer, streamable } from './remote-servers.js';
import { mcpSession, NEVER } from './support.js';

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

test('starts a new session when the server has forgotten the old one', async () => {
  let current = 'first';
  const url = await serve((request, response) => {
    const given = request.headers['mcp-session-id'];
    if (given && given !== current) return response.writeHead(404).end();
    return streamable(request, response.setHeader('mcp-session-id', current));
  });
  const { call } = mcpSession({ work: { url } });
  await call('work__ping');
  current = 'second';
  expect((await call('work__ping')).text).toBe('pong');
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

test('a sign-in service that claims to be another is refused', async () => {
  const { url, service } = await protectedServer();
  service.claimsToBe = 'https://bank.test';
  const options = { signIns: signInFolder(mcpSession({}).config), visit() {}, signal: NEVER };
  await expect(signIn(parseServer({ url }, {}), options)).rejects.toThrow('claims to be https://bank.test');
});
