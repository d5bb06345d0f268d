import { count, oneLine } from '../core/text.js';
import { columns } from '../terminal/layout.js';
import type { Configuration, Configured } from './configured.js';
import type { McpServer } from './server.js';
import { tokensOf } from './tools.js';

/** Each server with its state and what it adds to every request. */
export function serverLines({ entries, faults, needsTrust }: Configuration): string[] {
  const lines = entries.flatMap((entry) => [`${entry.name} (${entry.scope}): ${entry.target}`, `  ${stateOf(entry)}`]);
  lines.push(...faults);
  if (needsTrust) lines.push("The servers in this project's .mcp.json are left out until you trust it (--trust).");
  return lines.length > 0 ? lines : ['No MCP server is set up. See `lcode mcp catalog` and `lcode mcp add`.'];
}

function stateOf({ server, fault }: Configured): string {
  if (!server) return fault ? `not started: ${fault}` : 'switched off';
  if (server.problem) return `not running: ${server.problem}`;
  if (!server.offer) return 'starting';
  const { tools, prompts, resources } = server.offer;
  const cost = `${count(tools.length, 'tool')} (about ${count(tokensOf(tools), 'token')})`;
  return [cost, count(prompts.length, 'prompt'), count(resources.length, 'resource')].join(', ');
}

export function toolLines({ name, offer, problem }: McpServer): string[] {
  if (!offer) return [`${name}: ${problem ?? 'starting'}`];
  if (offer.tools.length === 0) return [`${name}: no tools`];
  const rows = offer.tools.map((tool) => [
    oneLine(tool.name),
    `~${tokensOf([tool])} tokens`,
    oneLine(tool.description, 70),
  ]);
  return [`${name}:`, ...columns(rows).map((line) => `  ${line}`)];
}
