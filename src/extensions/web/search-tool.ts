import * as z from 'zod';
import { defineTool } from '../../core/define-tool.js';
import { UserError } from '../../core/errors.js';
import { parseJson } from '../../core/fields.js';
import { count, oneLine } from '../../core/text.js';
import type { Tool } from '../../core/tool.js';
import { send } from '../../net/send.js';
import { exchange, readBody } from './limits.js';
import { MAX_RESULTS, type SearchService } from './search-services.js';
import { untrusted } from './untrusted.js';

const HEADERS = { accept: 'application/json', 'user-agent': 'lcode' };
const MAX_SNIPPET = 400;

export function webSearchTool(service: SearchService): Tool {
  const host = new URL(service.url).hostname;
  return defineTool({
    name: 'web_search',
    description: 'Search the web.',
    arguments: z.object({ query: z.string().trim().min(1) }),
    prepare: async ({ query }) => ({
      effect: { kind: 'web', target: query, host },
      async run({ signal }) {
        const answer = await exchange(host, signal, (limited) => ask(service, query, limited));
        const hits = hitsIn(answer, host).slice(0, MAX_RESULTS);
        const text = hits.length > 0 ? untrusted('a web search', hits.join('\n\n')) : 'No results.';
        return { text, summary: count(hits.length, 'result') };
      },
    }),
  });
}

async function ask(service: SearchService, query: string, signal: AbortSignal): Promise<string> {
  const url = new URL(service.url);
  const parameters = service.parameters(query);
  const isPost = service.method === 'POST';
  if (!isPost) for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, String(value));
  const headers = { ...HEADERS, ...(isPost && { 'content-type': 'application/json' }), ...service.headers };
  const response = await send(url, { headers, signal }, isPost ? JSON.stringify(parameters) : undefined);
  const { statusCode: status = 0 } = response;
  if (status < 300) return new TextDecoder().decode(await readBody(response));
  response.destroy();
  throw new UserError(
    `${url.hostname} answered with HTTP status ${status}.${status === 401 || status === 403 ? ` ${service.ifRefused}` : ''}`,
  );
}

/** Brave keeps its results under `web`, which it leaves out when there are none, and calls a snippet `description`. */
function hitsIn(answer: string, host: string): string[] {
  const text = z.string().nullish();
  const results = z.array(z.object({ title: text, url: text, content: text, description: text })).optional();
  const body = z.object({ results, web: z.object({ results }).optional() }).safeParse(parseJson(answer)).data;
  if (!body) throw new UserError(`${host} did not answer with search results. Check the web_search settings.`);
  return (body.results ?? body.web?.results ?? []).map(({ title, url, content, description }) =>
    [oneLine(title ?? ''), oneLine(url ?? '', 2000), oneLine(content ?? description ?? '', MAX_SNIPPET)].join('\n'),
  );
}
