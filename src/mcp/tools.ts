import type { ToolSchema } from '../core/conversation.js';
import { UserError } from '../core/errors.js';
import { count } from '../core/text.js';
import type { Tool } from '../core/tool.js';
import type { PresentImages } from '../extensions/images/present.js';
import type { Content } from './content.js';
import type { McpServer } from './server.js';

/** The longest tool name that every provider takes. */
const MAX_NAME = 64;

export interface McpTool extends Tool {
  server: string;
}

/** The servers' tools as our own, named `server__tool`. */
export function toolsOf(servers: McpServer[], presentImages: PresentImages): McpTool[] {
  const taken = new Set<string>();
  return servers.flatMap((server) =>
    (server.offer?.tools ?? []).map((schema) => {
      const name = freeName(`${server.name.slice(0, 24)}__${schema.name}`, taken);
      return { ...schema, name, server: server.name, external: true, prepare: preparer(server, schema, presentImages) };
    }),
  );
}

function freeName(wanted: string, taken: Set<string>): string {
  const base = wanted.replace(/[^\w-]/g, '_').slice(0, MAX_NAME);
  let name = base;
  for (let n = 2; taken.has(name); n++) name = `${base.slice(0, MAX_NAME - `_${n}`.length)}_${n}`;
  taken.add(name);
  return name;
}

const preparer =
  (server: McpServer, { name, parameters }: ToolSchema, presentImages: PresentImages): Tool['prepare'] =>
  async (args) => {
    const missing = (parameters.required as string[]).filter((key) => !Object.hasOwn(args, key));
    if (missing.length > 0) throw new UserError(`${name} needs ${missing.join(', ')}: ${JSON.stringify(parameters)}`);
    return {
      effect: { kind: 'mcp', server: server.name, tool: name, arguments: args },
      async run(context) {
        const content = await server.callTool(name, args, context);
        const { text, images } = await present(content, presentImages, context.signal);
        return { text: text || '(no output)', images, summary: summarize(content) };
      },
    };
  };

export async function present({ text, images }: Content, presentImages: PresentImages, signal: AbortSignal) {
  if (images.length === 0) return { text };
  const shown = await presentImages(images, signal);
  return { text: [text, shown.text].filter(Boolean).join('\n'), images: shown.images };
}

function summarize({ text, images }: Content): string {
  const parts = [text && count(text.length, 'character'), images.length > 0 && count(images.length, 'image')];
  return parts.filter(Boolean).join(', ') || 'no output';
}

/** About what these tools add to each request, with the wrapping that a chat template gives each. */
export function tokensOf(tools: ToolSchema[]): number {
  const sizes = tools.map(
    ({ name, description, parameters }) => JSON.stringify({ name, description, parameters }).length,
  );
  return Math.ceil(sizes.reduce((sum, size) => sum + size / 3.5 + 10, 0));
}
