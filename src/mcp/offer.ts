import type { Client, Prompt, Resource } from '@modelcontextprotocol/client';
import * as z from 'zod';
import type { ToolSchema } from '../core/conversation.js';
import { oneLine } from '../core/text.js';
import { plainSchema } from './schema.js';
import type { ServerSettings } from './settings.js';

const MAX_PAGES = 20;
const MAX_DESCRIPTION = 1500;

/** What a server has to give. Its tools bear its own names for them. */
export interface Offer {
  tools: ToolSchema[];
  prompts: Prompt[];
  resources: Resource[];
}

// Looser than the SDK's schema, under which one odd tool would lose the server all the others.
const toolPage = z.object({
  tools: z.array(
    z.object({
      name: z.string(),
      description: z.string().catch(''),
      inputSchema: z.unknown().optional(),
      execution: z.object({ taskSupport: z.string() }).optional().catch(undefined),
    }),
  ),
  nextCursor: z.string().optional().catch(undefined),
});

export async function listOffer(client: Client, settings: ServerSettings): Promise<Offer> {
  const has = client.getServerCapabilities() ?? {};
  const none = (): [] => [];
  const [tools, prompts, resources] = await Promise.all([
    has.tools ? pages((params) => client.request({ method: 'tools/list', params }, toolPage)) : [],
    has.prompts ? pages((params) => client.listPrompts(params)).catch(none) : [],
    has.resources ? pages((params) => client.listResources(params)).catch(none) : [],
  ]);
  const isWanted = (name: string) =>
    (settings.includeTools?.includes(name) ?? true) && !settings.excludeTools.includes(name);
  return {
    tools: tools
      .flatMap((page) => page.tools)
      .filter(({ name, execution }) => isWanted(name) && execution?.taskSupport !== 'required')
      .map(({ name, description, inputSchema }) => ({
        name,
        description: oneLine(description, MAX_DESCRIPTION),
        parameters: plainSchema(inputSchema),
      })),
    prompts: prompts.flatMap((page) => page.prompts),
    resources: resources.flatMap((page) => page.resources),
  };
}

async function pages<Page extends { nextCursor?: string }>(list: (params: { cursor?: string }) => Promise<Page>) {
  const all: Page[] = [];
  let cursor: string | undefined;
  do {
    const page = await list({ cursor });
    all.push(page);
    cursor = page.nextCursor === cursor ? undefined : page.nextCursor;
  } while (cursor && all.length < MAX_PAGES);
  return all;
}
