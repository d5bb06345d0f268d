import { resolve } from 'node:path';
import type { Config } from '../config/load.js';
import { messageOf, UsageError, UserError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { readCatalog } from './catalog.js';
import { projectServersPath, userServersPath } from './files.js';
import { parseServer, targetOf } from './settings.js';
import { readServerEntries, writeServerEntry } from './settings-file.js';

export interface EditOptions {
  /** Edits the project's .mcp.json in place of the user's file. */
  project?: boolean;
  env?: string[];
  header?: string[];
}

/** `target` is a URL, or a command with its arguments, or nothing for a server of the catalog. */
export function addServer(name: string, target: string[], options: EditOptions, config: Config): string[] {
  if (!/^[a-z\d][\w.-]{0,39}$/i.test(name)) {
    throw new UsageError(`"${oneLine(name)}" is no name for a server. Use: lcode mcp add NAME [URL | -- COMMAND…]`);
  }
  const path = options.project ? projectServersPath(config) : userServersPath(config);
  if (Object.hasOwn(readServerEntries(path), name)) {
    throw new UserError(`${path} already has a server ${name}. Remove it first, or choose another name.`);
  }
  // The user's servers run in every project, where a relative program would be another file.
  const [program = '', ...args] = target;
  const command = !options.project && /^\.\.?\//.test(program) ? resolve(config.project, program) : program;
  const entry = withOptions(program ? entryFor(command, args) : fromCatalog(name), options);
  writeServerEntry(path, name, entry);
  const lines = [`Added ${name} to ${path}: ${targetOf(entry)}`];
  try {
    parseServer(entry, config.env);
  } catch (error) {
    lines.push(`It cannot start yet: ${messageOf(error)}.`);
  }
  if (options.project && !config.trusted) lines.push('It starts once you trust this project: /mcp trust, or --trust.');
  return lines;
}

export function removeServer(name: string, options: EditOptions, config: Config): string[] {
  const path = options.project ? projectServersPath(config) : userServersPath(config);
  if (!Object.hasOwn(readServerEntries(path), name)) {
    const remedy = options.project ? 'Leave out --project for one of your own.' : "Add --project for the project's.";
    throw new UserError(`${path} has no server "${oneLine(name)}". ${remedy}`);
  }
  writeServerEntry(path, name);
  return [`Removed ${name} from ${path}.`];
}

function entryFor(first: string, args: string[]): Record<string, unknown> {
  if (!/^[a-z]+:\/\//i.test(first)) return { command: first, args };
  if (!/^https?:/i.test(first) || args.length > 0)
    throw new UsageError('Give one URL that starts with http:// or https://.');
  return { type: 'http', url: first };
}

function fromCatalog(name: string): Record<string, unknown> {
  const entry = readCatalog().get(name.toLowerCase());
  if (entry) return entry.server;
  throw new UsageError(`${name} is not in \`lcode mcp catalog\`. Give its URL, or its command after --.`);
}

function withOptions(entry: Record<string, unknown>, { env = [], header = [] }: EditOptions): object {
  const isRemote = 'url' in entry;
  if ((isRemote ? env : header).length > 0) throw new UsageError('--env goes with a command, and --header with a URL.');
  const pairs = isRemote
    ? header.map((text) => split(text, /^([\w-]+):\s*(.*)$/, '--header takes "Name: value".'))
    : env.map((text) => split(text, /^(\w+)=(.*)$/s, '--env takes NAME=VALUE.'));
  const key = isRemote ? 'headers' : 'env';
  return pairs.length > 0 ? { ...entry, [key]: { ...(entry[key] as object), ...Object.fromEntries(pairs) } } : entry;
}

function split(text: string, form: RegExp, usage: string): string[] {
  const match = form.exec(text);
  if (!match) throw new UsageError(usage);
  return match.slice(1);
}
