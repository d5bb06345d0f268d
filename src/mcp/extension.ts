import { existsSync } from 'node:fs';
import { isTrusted } from '../config/trust.js';
import type { Extension } from '../core/extension.js';
import type { SlashCommand } from '../core/slash-command.js';
import type { ExtensionContext } from '../session/context.js';
import { projectServersPath, userServersPath } from './files.js';
import type { Hub } from './hub.js';

const SLASH = {
  name: 'mcp',
  argumentHint: '[tools|restart|trust|login|logout] [server]',
  summary: 'Show and manage MCP servers',
};

export function mcp(context: ExtensionContext): Extension {
  const { config } = context;
  if (config.settings.permission_mode === 'read-only') {
    const reason = 'A read-only session starts no MCP servers: lcode cannot tell what they change.';
    return { commands: () => [{ ...SLASH, run: ({ ui }) => ui.print(reason) }] };
  }

  let hub: Hub | undefined;
  let opening: Promise<Hub> | undefined;
  const open = async (): Promise<Hub> => {
    await hub?.close();
    const { Hub } = await import('./hub.js');
    hub = await Hub.open(context, { ...config, trusted: config.trusted || isTrusted(config.paths, config.project) });
    return hub;
  };
  const reload = (): Promise<Hub> => {
    opening = open();
    return opening;
  };
  if (context.mcpServers || [userServersPath(config), projectServersPath(config)].some(existsSync)) void reload();

  const slash: SlashCommand = {
    ...SLASH,
    async run(slashContext) {
      const { runMcpSlash } = await import('./slash.js');
      await runMcpSlash(slashContext, { hub: await (opening ?? reload()), config, reload });
    },
  };
  return {
    tools: async (signal) => (await opening)?.tools(signal) ?? [],
    commands: () => [slash, ...(hub?.commands() ?? [])],
    mentionNames: () => hub?.mentionNames() ?? [],
    attach: async (name, { signal }) => (await opening)?.attach(name, signal),
    close: async () => (await opening)?.close(),
  };
}
