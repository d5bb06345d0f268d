import { UserError } from '../core/errors.js';
import { isFields, parseArguments } from '../core/fields.js';
import { count, oneLine } from '../core/text.js';
import type { Tool } from '../core/tool.js';
import { type McpTool, tokensOf } from './tools.js';

const WINDOW_SHARE = 0.1;
const MAX_INDEX_CHARS = 600;
const SHOWN_IN_FULL = 3;
const SHOWN_BY_NAME = 12;

export function needsDeferring(tools: Tool[], window: number): boolean {
  return tokensOf(tools) > window * WINDOW_SHARE;
}

/** Two small tools that stand in for many: one finds a tool's schema, and the other calls it. */
export function deferredTools(tools: McpTool[]): Tool[] {
  const search: Tool = {
    name: 'mcp_search',
    description: `Find more tools and their arguments. ${index(tools)}`,
    parameters: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
    external: true,
    prepare: async ({ query }) => ({
      effect: { kind: 'read' },
      run: async ({ maxChars }) => searchResult(tools, typeof query === 'string' ? query : '', maxChars),
    }),
  };
  const call: Tool = {
    name: 'mcp_call',
    description: 'Call a tool that mcp_search found.',
    parameters: {
      type: 'object',
      properties: { tool: { type: 'string' }, arguments: { type: 'object' } },
      required: ['tool', 'arguments'],
    },
    external: true,
    // Small models often put the inner arguments beside `tool`.
    prepare: async ({ tool, arguments: inner, ...beside }) =>
      named(tools, tool).prepare({ ...beside, ...objectIn(inner) }),
  };
  return [search, call];
}

/** Each server with as many of its tools' names as there is room for, so that the model knows when to search. */
function index(tools: McpTool[]): string {
  const servers = [...new Set(tools.map(({ server }) => server))];
  const room = Math.max(Math.floor(MAX_INDEX_CHARS / servers.length) - 2, 24);
  const lines = servers.map((server) => {
    const names = tools.filter((tool) => tool.server === server).map(ownName);
    return oneLine(`${server}: ${names.join(', ')}`, room);
  });
  return oneLine(lines.join('; '), MAX_INDEX_CHARS);
}

const ownName = ({ name }: Tool): string => name.slice(name.indexOf('__') + 2);

function wordsOf(text: string): string[] {
  const spaced = text.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return (spaced.match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => word.replace(/(?<=...)s$/, ''));
}

/** A word counts for more in a name than in a description, and for more the fewer tools have it. */
function ranked(tools: McpTool[], query: string): McpTool[] {
  const rows = tools.map((tool) => ({ tool, name: wordsOf(tool.name), text: wordsOf(tool.description), score: 0 }));
  for (const word of new Set(wordsOf(query))) {
    const having = rows.filter(({ name, text }) => name.includes(word) || text.includes(word));
    for (const row of having) row.score += (row.name.includes(word) ? 3 + 1 / row.name.length : 1) / having.length;
  }
  return rows
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => tool);
}

function searchResult(tools: McpTool[], query: string, maxChars: number) {
  const found = ranked(tools, query);
  const summary = count(found.length, 'tool');
  if (found.length === 0)
    return { text: `No match. The tools are: ${tools.map(({ name }) => name).join(', ')}`, summary };
  const parts = ['Call one with mcp_call(tool, arguments).'];
  let shown = 0;
  for (const { name, description, parameters } of found.slice(0, SHOWN_IN_FULL)) {
    const part = `${name}: ${description}\narguments: ${JSON.stringify(parameters)}`;
    if (shown > 0 && parts.join().length + part.length > maxChars * 0.8) break;
    parts.push(part);
    shown++;
  }
  const others = found.slice(shown, shown + SHOWN_BY_NAME).map(({ name }) => name);
  if (others.length > 0) parts.push(`Also: ${others.join(', ')}`);
  return { text: parts.join('\n\n'), summary };
}

/** Takes another separator or letter case, or no server, where only one tool fits. */
function named(tools: McpTool[], wanted: unknown): McpTool {
  if (typeof wanted !== 'string') throw new UserError('tool is missing. Call mcp_call(tool, arguments).');
  const fold = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, '');
  const near = tools.filter((tool) => [tool.name, ownName(tool)].map(fold).includes(fold(wanted)));
  const tool = tools.find(({ name }) => name === wanted) ?? (near.length === 1 ? near[0] : undefined);
  if (tool) return tool;
  const hints = (near.length > 0 ? near : ranked(tools, wanted)).slice(0, 5).map(({ name }) => name);
  const remedy = hints.length > 0 ? `Did you mean ${hints.join(' or ')}?` : 'Find one with mcp_search.';
  throw new UserError(`There is no tool "${oneLine(wanted)}". ${remedy}`);
}

function objectIn(value: unknown): Record<string, unknown> {
  const parsed = typeof value === 'string' ? parseArguments(value) : (value ?? {});
  if (isFields(parsed)) return parsed;
  throw new UserError('arguments must be a JSON object, such as {"path": "a.txt"}.');
}
