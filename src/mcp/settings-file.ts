import { existsSync, readFileSync, statSync } from 'node:fs';
import stripJsonComments from 'strip-json-comments';
import { decodeText } from '../core/encoding.js';
import { messageOf, UserError } from '../core/errors.js';
import { isFields } from '../core/fields.js';
import { replaceFile } from '../storage/replace-file.js';
import { fold } from './settings.js';

const MAX_BYTES = 1024 * 1024;
/** Ours, VS Code's, opencode's and Zed's. */
const WRAPPERS = ['mcpservers', 'servers', 'mcp', 'contextservers'];
const EXAMPLE = 'Write it as {"mcpServers": {"name": {"command": "program"}}}.';

/** The entries of a file in the `mcpServers` form, as they are written. A missing file has none. */
export function readServerEntries(path: string): Record<string, unknown> {
  return parse(readText(path), path).servers;
}

/** Sets one entry, or with no value removes it. All else in the file stays. */
export function writeServerEntry(path: string, name: string, entry?: object): void {
  const text = readText(path);
  const { document, key, servers } = parse(text, path);
  if (stripJsonComments(text) !== text)
    throw new UserError(`${path} has comments that would be lost. Edit it by hand.`);
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? 2;
  const change = key ? { [key]: { ...servers, [name]: entry } } : { [name]: entry };
  const json = `${JSON.stringify({ ...document, ...change }, null, indent)}\n`;
  replaceFile(path, text.includes('\r\n') ? json.replaceAll('\n', '\r\n') : json);
}

function readText(path: string): string {
  if (!existsSync(path)) return '';
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new UserError(`${path} must be a text file of at most 1 MiB.`);
  try {
    return decodeText(readFileSync(path), { fatal: true });
  } catch (error) {
    throw new UserError(`${path} must be readable UTF-8 text: ${messageOf(error)}.`);
  }
}

function parse(text: string, path: string) {
  const document = parseJson(stripJsonComments(text, { trailingCommas: true }), path);
  if (!isFields(document)) throw new UserError(`${path} does not hold an object. ${EXAMPLE}`);
  const keys = Object.keys(document).filter((key) => key !== '$schema');
  const named = (folded: string) => keys.find((key) => fold(key) === folded);
  const wrapper = WRAPPERS.map(named).find((key) => key && !isServer(document[key]));
  // With no wrapper, as in Claude Code's plugins, the servers stand at the top.
  if (!wrapper && keys.length > 0 && keys.every((key) => isServer(document[key]))) {
    return { document, servers: Object.fromEntries(keys.map((key) => [key, document[key]])) };
  }
  const key = wrapper ?? 'mcpServers';
  const servers = keys.length === 0 || document[key] === null ? {} : document[key];
  if (!isFields(servers)) throw new UserError(`${path} has no "mcpServers" object. ${EXAMPLE}`);
  return { document, key, servers };
}

const isServer = (entry: unknown): boolean =>
  isFields(entry) && [entry.command, entry.url].flat().some((text) => typeof text === 'string');

function parseJson(json: string, path: string): unknown {
  try {
    return json.trim() ? JSON.parse(json) : {};
  } catch (error) {
    // The parser's own message can quote the file, which may hold a key.
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const place = position ? `, line ${json.slice(0, Number(position)).split('\n').length},` : '';
    throw new UserError(`${path}${place} is not valid JSON. ${EXAMPLE}`);
  }
}
