import * as z from 'zod';
import { defineTool } from '../../core/define-tool.js';
import { UserError } from '../../core/errors.js';
import { count } from '../../core/text.js';
import type { Tool, ToolOutput } from '../../core/tool.js';
import type { Resolve } from './download.js';
import { untrusted } from './untrusted.js';

interface WebPage {
  requested: string;
  source: string;
  text: string;
}

export function webFetchTool(resolve?: Resolve): Tool {
  /** Kept so that reading on costs no second download, and finds the same text. */
  let last: WebPage | undefined;
  return defineTool({
    name: 'web_fetch',
    description: 'Read a web page.',
    arguments: z.object({ url: z.string(), offset: z.int().min(0).optional() }),
    async prepare({ url: text, offset = 0 }) {
      const { download, fetchEffect, webUrl } = await import('./download.js');
      const url = webUrl(withScheme(text.trim()));
      return {
        effect: fetchEffect(url),
        async run(context) {
          if (offset === 0 || last?.requested !== url.href) {
            const { pageText } = await import('./page.js');
            const page = await download(url, context, resolve);
            last = { requested: url.href, source: page.url.href, text: await pageText(page) };
          }
          return partOf(last, offset, context.maxChars);
        },
      };
    },
  });
}

/** Models often leave the scheme out. A host with a port is taken for a development server. */
function withScheme(text: string): string {
  if (/^[\w.-]+:\d+(\/|$)/.test(text)) return `http://${text}`;
  return /^[\w-]+(\.[\w-]+)+([/?#]|$)/.test(text) ? `https://${text}` : text;
}

function partOf({ source, text }: WebPage, offset: number, maxChars: number): ToolOutput {
  const size = count(text.length, 'character');
  if (!text.trim()) return { text: 'The page has no text. It may need JavaScript.', summary: 'no text' };
  if (offset >= text.length) throw new UserError(`The page has only ${size}.`);
  const more = (end: number): string => `\n[The page has ${size}. For more, call web_fetch with offset=${end}.]`;
  const room = Math.max(maxChars - untrusted(source, more(text.length)).length, 200);
  let part = text.slice(offset, offset + room);
  if (offset + room >= text.length) return { text: untrusted(source, part), summary: size };
  const lineEnd = part.lastIndexOf('\n') + 1;
  part = lineEnd > room / 2 ? part.slice(0, lineEnd) : part.replace(/[\ud800-\udbff]$/, '');
  return { text: untrusted(source, part + more(offset + part.length)), summary: `part of ${size}` };
}
