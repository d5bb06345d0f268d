import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Config } from '../config/load.js';
import { messageOf, UserError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { projectServersPath, signInFolder, userServersPath } from './files.js';
import type { McpServer } from './server.js';
import { parseServer, type ServerSettings, targetOf } from './settings.js';
import { readServerEntries } from './settings-file.js';

const MAX_SERVERS = 50;

/** One entry of a settings file. With neither a server nor a fault, it is switched off. */
export interface Configured {
  name: string;
  scope: 'user' | 'project';
  /** Its command or URL, as written. */
  target: string;
  /** Not yet started. */
  server?: McpServer;
  fault?: string;
}

export interface Configuration {
  entries: Configured[];
  /** Files that could not be read. */
  faults: string[];
  /** The project has servers that were left out. */
  needsTrust: boolean;
}

/** The user's servers and a trusted project's, which replace those of the same name. One fault spoils no others. */
export async function readConfiguration(config: Config, given: Record<string, unknown> = {}): Promise<Configuration> {
  const faults: string[] = [];
  const written = new Map<string, Pick<Configured, 'scope'> & { entry: unknown }>();
  const read = (scope: Configured['scope'], path: string): void => {
    try {
      const entries = Object.entries(readServerEntries(path));
      if (entries.length > MAX_SERVERS) throw new UserError(`${path} may name at most ${MAX_SERVERS} servers.`);
      for (const [name, entry] of entries) written.set(oneLine(name), { scope, entry });
    } catch (error) {
      faults.push(messageOf(error));
    }
  };
  read('user', userServersPath(config));
  for (const [name, entry] of Object.entries(given)) written.set(oneLine(name), { scope: 'user', entry });
  if (config.trusted) read('project', projectServersPath(config));
  const entries = await Promise.all(
    [...written].map(async ([name, { scope, entry }]) => {
      return { name, scope, target: oneLine(targetOf(entry)), ...(await serverFor(name, entry, config)) };
    }),
  );
  return { entries, faults, needsTrust: !config.trusted && existsSync(projectServersPath(config)) };
}

async function serverFor(name: string, entry: unknown, config: Config): Promise<Partial<Configured>> {
  try {
    const settings = parseServer(entry, { workspaceFolder: config.project, ...config.env });
    if (!settings) return {};
    const { McpServer } = await import('./server.js');
    const host = { env: config.env, signIns: signInFolder(config) };
    return { server: new McpServer(name, placed(settings, config), host) };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

/**
 * npx and `python -m` run what they find in the folder that they start in. So in a project that is not trusted
 * the user's servers start in an empty folder, and what is written as `.` or `./…` still means the project.
 */
function placed(settings: ServerSettings, { project, trusted, paths }: Config): ServerSettings {
  if (settings.type !== 'stdio') return settings;
  if (trusted || settings.cwd) return { ...settings, cwd: resolve(project, settings.cwd ?? '.') };
  const cwd = join(paths.cache, 'mcp-start');
  mkdirSync(cwd, { recursive: true });
  const anchored = (word: string): string => (/^\.\.?(\/|$)/.test(word) ? resolve(project, word) : word);
  return { ...settings, cwd, command: anchored(settings.command), args: settings.args.map(anchored) };
}

export function serversOf({ entries }: Configuration): McpServer[] {
  return entries.flatMap(({ server }) => server ?? []);
}

export function serverNamed({ entries, faults, needsTrust }: Configuration, name: string): McpServer {
  const entry = entries.find((one) => one.name === name);
  if (entry?.server) return entry.server;
  if (entry) throw new UserError(`MCP server ${name}: ${entry.fault ?? 'it is switched off in its settings'}.`);
  const known = entries.length > 0 ? `There are: ${entries.map((one) => one.name).join(', ')}.` : 'None is set up.';
  const trust = needsTrust ? ["This project's own need --trust."] : [];
  throw new UserError(
    [`There is no MCP server "${oneLine(name)}".`, ...(faults.length > 0 ? faults : [known]), ...trust].join(' '),
  );
}
