import { attempt, UserError } from '../../core/errors.js';
import { oneLine, stripControls } from '../../core/text.js';
import type { Download } from './download.js';

const TEXT_TYPES = /^$|^text\/|[/+](json|xml|javascript|yaml|toml|x-sh)$/;

/** A download as text for the model: HTML becomes Markdown, and other text stays as it is. */
export async function pageText({ url, contentType, body }: Download): Promise<string> {
  const type = contentType.replace(/;.*/s, '').trim().toLowerCase();
  if (!TEXT_TYPES.test(type)) throw new UserError(`${url.href} is ${oneLine(type)}, not text.`);
  const isHtml = type.includes('html');
  const declarations = isHtml ? `${contentType} ${body.toString('latin1', 0, 1024)}` : contentType;
  const charset = /charset=["']?([\w-]+)/i.exec(declarations)?.[1] ?? 'utf-8';
  const text = attempt(() => new TextDecoder(charset))?.decode(body);
  if (text === undefined) throw new UserError(`The page declares an unknown character set, "${oneLine(charset)}".`);
  if (!isHtml) return stripControls(text);
  const { htmlToMarkdown } = await import('./markdown.js');
  return stripControls(htmlToMarkdown(text, url));
}
