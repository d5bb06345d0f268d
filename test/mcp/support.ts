import { resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { mcp as openMcp } from '../../src/mcp/extension.js';
import { extensionContext } from '../support/extension-context.js';
import { runTool } from '../support/run-tool.js';

export const NEVER = new AbortController().signal;
export const USER_FILE = '.config/lcode/mcp.json';

const node = (...args) => ({ command: process.execPath, args });
export const mockServer = (habits = {}) => node(resolve('test/fixtures/mcp/server.mjs'), JSON.stringify(habits));
export const realServer = (name, ...args) =>
  node(resolve(`node_modules/@modelcontextprotocol/${name}/dist/index.js`), ...args);
export const serversFile = (mcpServers) => JSON.stringify({ mcpServers });

/** Tools whose schemas come to over 400 tokens each. */
export const wordyTools = (length) =>
  Array.from({ length }, (_, i) => ({
    name: `action_${i}`,
    description: `Handles topic${i}. ${'It is a tool of the server and it does a part of the job. '.repeat(24)}`,
    inputSchema: {
      type: 'object',
      properties: { id: { type: 'integer', description: 'The id of it. '.repeat(20) } },
      required: ['id'],
    },
  }));

/** The MCP extension with these servers of the user's, closed when the test ends. */
export function mcpSession(servers, options = {}) {
  const context = extensionContext({ home: { [USER_FILE]: serversFile(servers) }, interactive: false, ...options });
  const mcp = openMcp(context);
  onTestFinished(() => mcp.close?.());
  const tools = async () => (await mcp.tools?.(NEVER)) ?? [];
  return {
    ...context,
    mcp,
    tools,
    names: async () => (await tools()).map(({ name }) => name),
    call: async (name, args = {}, how = {}) =>
      runTool(
        (await tools()).find((tool) => tool.name === name),
        args,
        how,
      ),
    /** Runs a slash command, and gives what it printed or submitted. */
    async slash(name, argument = '', confirms = true) {
      const out = [];
      const ui = {
        print: (text) => out.push(text),
        submit: ({ text }) => out.push(text),
        confirm: async () => confirms,
      };
      const command = mcp.commands().find((one) => one.name === name);
      await command.run({ argument, ui, signal: NEVER, session: { status: context.model } });
      return out.join('\n');
    },
  };
}
