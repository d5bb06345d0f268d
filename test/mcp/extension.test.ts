import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { mcpSession, mockServer, serversFile, USER_FILE, wordyTools } from './support.js';

const selfOf = async (session, tool = 'notes__find') => JSON.parse((await session.call(tool, { self: true })).text);
const isRunning = (pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout);

const PNG = btoa('\x89PNG\r\n\x1a\npixels');

describe('tools', () => {
  test('come from every page, less the filtered, and one odd schema spoils none', async () => {
    const tools = [
      { name: 'a', inputSchema: { properties: { x: true } }, description: null },
      ...[...'bcd'].map((name) => ({ name })),
    ];
    const session = mcpSession({
      most: { ...mockServer({ tools, pageSize: 1 }), excludeTools: ['c'] },
      few: { ...mockServer({ tools }), includeTools: ['c'] },
    });
    expect(await session.names()).toEqual(['most__a', 'most__b', 'most__d', 'few__c']);
    expect((await session.tools()).every(({ external }) => external)).toBe(true);
  });

  test('report results, pictures and errors', async () => {
    const { call } = mcpSession({ notes: mockServer() });
    expect(await call('notes__find', { q: 'é' })).toMatchObject({
      effect: { kind: 'mcp', server: 'notes', tool: 'find', arguments: { q: 'é' } },
      text: '{"name":"find","args":{"q":"é"}}',
    });
    const answering = (result) => call('notes__find', { result });
    expect((await answering({ structuredContent: { n: 1 } })).text).toBe('{"n":1}');
    const picture = await answering({ content: [{ type: 'image', mimeType: 'image/png', data: PNG }] });
    expect(picture).toMatchObject({ summary: '1 image', images: [{ mediaType: 'image/png', base64: PNG }] });
    await expect(answering({ isError: true, content: [{ type: 'text', text: 'No.' }] })).rejects.toThrow('No.');
    await expect(answering({ content: 7 })).rejects.toThrow('its answer is not valid MCP');
  });

  test('follow a change that the server announces', async () => {
    const { call, names } = mcpSession({ notes: mockServer() });
    await call('notes__find', { add: 'more' });
    await expect.poll(names).toEqual(['notes__find', 'notes__more']);
  });

  test('give way to a search and a call when they would fill a tenth of the window', async () => {
    const session = mcpSession({ big: mockServer({ tools: wordyTools(50) }) }, { window: 16_384 });
    expect(await session.names()).toEqual(['mcp_search', 'mcp_call']);
    expect((await session.call('mcp_search', { query: 'topic42' })).text).toContain('big__action_42: ');
    expect((await session.call('mcp_call', { tool: 'big__action_42', arguments: { id: 1 } })).text).toContain(
      '"action_42"',
    );
    expect(await session.slash('mcp')).toMatch(/50 tools \(about 2\d,\d{3} tokens\)[\s\S]*mcp_search/);
  });

  test('are not offered in a read-only session', async () => {
    const session = mcpSession({ notes: mockServer() }, { flags: { permission_mode: 'read-only' } });
    expect(await session.names()).toEqual([]);
    expect(await session.slash('mcp')).toContain('starts no MCP servers');
  });
});

describe('a server', () => {
  test('that is missing, broken, misconfigured or noisy costs the others nothing', async () => {
    const session = mcpSession({
      missing: { command: 'no-such-program' },
      broken: { command: 'sh', args: ['-c', 'echo Error: no database >&2; echo bye >&2; exit 2'] },
      odd: { args: [] },
      noisy: mockServer({ noisy: true }),
    });
    expect(await session.names()).toEqual(['noisy__find']);
    expect((await session.call('noisy__find')).text).toContain('"find"');
    expect(session.notices.sort()).toEqual([
      'MCP server broken is not running: it ended with status 2: Error: no database.',
      'MCP server missing is not running: the program "no-such-program" was not found.',
      'MCP server odd was not started: it needs either a "command" or a "url".',
    ]);
  });

  test('that never answers is waited for once', async () => {
    const session = mcpSession({ slow: mockServer({ silent: true }) }, { interactive: true });
    expect(await session.names()).toEqual([]);
    expect(await session.names()).toEqual([]);
    await session.mcp.close();
    expect(session.notices).toEqual(['MCP server slow is still starting. Going on without its tools.']);
  });

  test('that dies keeps its tools, and is started again by the next call', async () => {
    const session = mcpSession({ notes: mockServer() });
    await expect(session.call('notes__find', { exit: true })).rejects.toThrow('notes: it ended with status 3.');
    expect((await session.call('notes__find')).text).toContain('"find"');
  });

  test('is told of a call that timed out or was interrupted, and of no other', async () => {
    const session = mcpSession({ notes: { ...mockServer(), timeoutSeconds: 2 } });
    await expect(session.call('notes__find', { hang: true })).rejects.toThrow('did not answer in time');
    const control = new AbortController();
    await session.call('notes__find', {}, { signal: control.signal });
    const hanging = session.call('notes__find', { hang: true }, { signal: control.signal });
    await selfOf(session);
    control.abort(new Error('Interrupted'));
    await expect(hanging).rejects.toThrow('Interrupted');
    expect((await selfOf(session)).cancelled).toHaveLength(2);
  });

  test('gets only the keys that its settings name', async () => {
    const env = { OPENAI_API_KEY: 'a', BRAVE_API_KEY: 'b', AWS_SECRET_ACCESS_KEY: 'c' };
    const session = mcpSession({ notes: { ...mockServer(), env: { KEY: `\${BRAVE_API_KEY}` } } }, { env });
    expect((await selfOf(session)).env).toEqual({ PATH: process.env.PATH, HOME: session.config.env.HOME, KEY: 'b' });
  });

  test('ends with the session, and so does what it started', async () => {
    const session = mcpSession({ notes: mockServer({ stubborn: true }) });
    const { pids } = await selfOf(session);
    expect(pids.map(isRunning)).toEqual([true, true]);
    await session.mcp.close();
    await expect.poll(() => pids.map(isRunning)).toEqual([false, false]);
  });
});

describe('trust', () => {
  const files = { '.mcp.json': serversFile({ notes: mockServer({ tools: [{ name: 'own' }] }) }) };

  test("a trusted project's server replaces the user's, and starts in the project", async () => {
    const session = mcpSession({ notes: mockServer() }, { files, trust: true });
    expect(await session.names()).toEqual(['notes__own']);
    expect((await selfOf(session, 'notes__own')).cwd).toBe(session.config.project);
  });

  test("a stranger's servers wait for /mcp trust", async () => {
    const session = mcpSession({}, { files });
    await session.slash('mcp', 'trust', false);
    expect(await session.names()).toEqual([]);
    expect(session.notices).toEqual(["This project's MCP servers start only if you trust it: --trust."]);
    await session.slash('mcp', 'trust');
    expect(await session.names()).toEqual(['notes__own']);
  });

  test("the user's servers do not start in a stranger's folder, but `.` still means it", async () => {
    const { command, args } = mockServer();
    const session = mcpSession({ notes: { command, args: [...args, `\${workspaceFolder}`, '.', './docs'] } });
    const { cwd, argv } = await selfOf(session);
    expect(cwd).toBe(join(session.config.paths.cache, 'mcp-start'));
    const { project } = session.config;
    expect(argv.slice(-3)).toEqual([project, project, join(project, 'docs')]);
  });
});

test("a broken file is reported, and the other file's servers run", async () => {
  const files = { '.mcp.json': serversFile({ notes: mockServer() }) };
  const session = mcpSession({}, { home: { [USER_FILE]: '{' }, files, trust: true });
  expect(await session.names()).toEqual(['notes__find']);
  expect(session.notices).toEqual([expect.stringContaining('is not valid JSON')]);
});
