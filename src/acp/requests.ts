import { fileURLToPath } from 'node:url';
import type * as acp from '@agentclientprotocol/sdk';
import type { Attachment, UserInput } from '../core/entry.js';
import { attempt } from '../core/errors.js';
import { Jail } from '../workspace/jail.js';

/** A link to a file becomes an `@` mention, and text that the editor sends along an attachment. */
export function inputOf(blocks: acp.ContentBlock[], project: string): UserInput {
  const nameOf = (uri: string) => attempt(() => new Jail(project).resolve(fileURLToPath(uri)).path);
  const attachments: Attachment[] = [];
  const parts = blocks.map((block) => {
    if (block.type === 'text') return block.text;
    if (block.type === 'resource_link') return nameOf(block.uri) ? ` @"${nameOf(block.uri)}" ` : ` ${block.uri} `;
    if (block.type !== 'resource' || !('text' in block.resource)) return '';
    attachments.push({ name: nameOf(block.resource.uri) ?? block.resource.uri, text: block.resource.text });
    return ` ${attachments.at(-1)?.name} `;
  });
  return { text: parts.join('').trim(), attachments };
}

/** The editor's MCP servers, in the form of `mcp.json`. */
export function serversOf(servers: acp.McpServer[]): Record<string, unknown> | undefined {
  const table = (pairs: { name: string; value: string }[]) =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  const entries = servers.map((server) => [
    server.name,
    'url' in server ? { ...server, headers: table(server.headers) } : { ...server, env: table(server.env) },
  ]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
