import { buffer } from 'node:stream/consumers';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { expect, test } from 'vitest';
import { serve } from '../support/loopback.js';
import { mcpSession } from './support.js';

const OVER_STDIO = `
  const { McpServer } = require('@modelcontextprotocol/server');
  require('@modelcontextprotocol/server/stdio').serveStdio(() => {
    const server = new McpServer({ name: 'ping', version: '1' });
    server.registerTool('ping', {}, () => ({ content: [{ type: 'text', text: 'pong' }] }));
    return server;
  }, { legacy: 'reject' });`;

test('reaches a program that speaks only the stateless revision', async () => {
  const { call } = mcpSession({ modern: { command: process.execPath, args: ['-e', OVER_STDIO], cwd: process.cwd() } });
  expect((await call('modern__ping')).text).toBe('pong');
});

test('reaches such a server over HTTP', async () => {
  const create = () => {
    const server = new McpServer({ name: 'ping', version: '1' });
    server.registerTool('ping', {}, () => ({ content: [{ type: 'text', text: 'pong' }] }));
    return server;
  };
  const handler = createMcpHandler(create, { legacy: 'reject' });
  const url = await serve(async (request, response) => {
    const { method, headers } = request;
    const answer = await handler.fetch(
      new Request(url, { method, headers, body: method === 'POST' ? await buffer(request) : null }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    for await (const chunk of answer.body ?? []) response.write(chunk);
    response.end();
  });
  expect((await mcpSession({ modern: { url } }).call('modern__ping')).text).toBe('pong');
});
