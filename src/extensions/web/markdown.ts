import { runInNewContext } from 'node:vm';
import Turndown from 'turndown';
import { UserError } from '../../core/errors.js';

const TIMEOUT_MS = 10_000;
const NOT_CONTENT = /^(script|style|noscript|template|svg|iframe|nav|button|select|textarea)$/;

/** The part of the DOM that the rules use. */
interface Element {
  nodeName: string;
  localName: string;
  /** The text of a text node, which has no name. */
  data?: string;
  parentNode: Element;
  nextSibling: Element | null;
  previousElementSibling: Element | null;
  childNodes: ArrayLike<Element>;
  children: ArrayLike<Element>;
  getAttribute(name: string): string | null;
  closest(selector: string): Element | null;
  querySelector(selector: string): Element | null;
}

/**
 * A page's main content, or all but its furniture where it marks none. Nothing is dropped on a guess:
 * article extractors lose the signatures in an API reference.
 */
export function htmlToMarkdown(html: string, url: URL, timeout = TIMEOUT_MS): string {
  try {
    // The conversion is synchronous, and only a script's time-out can stop it.
    return runInNewContext('run()', { run: () => convert(html, url) }, { timeout });
  } catch (error) {
    const timedOut = (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    if (!timedOut && !(error instanceof RangeError)) throw error;
    throw new UserError('The page is too large or too deeply nested to convert. Try a smaller page of that site.');
  }
}

function convert(html: string, url: URL): string {
  const turndown = new Turndown({ headingStyle: 'atx', bulletListMarker: '-', hr: '---', blankReplacement });
  // A model would copy the backslashes in snake\_case into code.
  turndown.escape = (text) => text;
  const rule = (matches: (node: Element) => unknown, write: (content: string, node: Element) => string): void => {
    turndown.addRule('', {
      filter: (node: unknown) => Boolean(matches(node as Element)),
      replacement: (content, node: unknown) => write(content, node as Element),
    });
  };
  const tag = (names: RegExp) => (node: Element) => names.test(node.localName);
  const main: string[] = [];
  let title = '';

  rule(tag(/^a$/), (content, node) => link(content, node, url));
  rule(tag(/^img$/), (_, node) => node.getAttribute('alt') ?? '');
  rule(tag(/^pre$/), (_, node) => codeBlock(node));
  rule(tag(/^br$/), () => '\n');
  rule(inDataTable(/^t[dh]$/), (content) => ` ${content.trim().replace(/\s+/g, ' ').replaceAll('|', '\\|')} |`);
  rule(inDataTable(/^tr$/), tableRow);
  rule(inDataTable(/^t(head|body|foot)$/), (content) => content);
  rule(tag(/^title$/), (content, node) => {
    if (!node.closest('svg')) title ||= content.trim();
    return '';
  });
  rule(isMain, (content, node) => {
    if (!node.parentNode.closest('main, [role=main]')) main.push(content.trim());
    return `\n\n${content}\n\n`;
  });
  rule(isFurniture, () => '');

  const whole = turndown.turndown(html);
  const content = main.join('\n\n').trim() || whole;
  return title && !/^# /m.test(content) ? `# ${title}\n\n${content}`.trim() : content;
}

/** An empty cell keeps its column. */
function blankReplacement(_: string, blank: unknown): string {
  const node = blank as Element & { isBlock: boolean };
  return inDataTable(/^t[dh]$/)(node) ? '  |' : node.isBlock ? '\n\n' : '';
}

const isMain = (node: Element): boolean => node.localName === 'main' || node.getAttribute('role') === 'main';

function isFurniture(node: Element): boolean {
  if (NOT_CONTENT.test(node.localName) || node.getAttribute('role') === 'navigation') return true;
  return node.localName === 'footer' && !node.closest('main, article, blockquote');
}

/** Links cost many tokens, so those that lead nowhere new, or stand in a heading or in code, keep only their text. */
function link(content: string, node: Element, page: URL): string {
  const href = node.getAttribute('href') ?? '#';
  if (href.startsWith('#')) return /^[\s#§¶\u200b]*$/.test(content) ? '' : content;
  const target = URL.canParse(href, page.href) ? new URL(href, page) : undefined;
  if (!content.trim() || !target?.protocol.startsWith('http') || node.closest('code, h1, h4, h5, h6')) return content;
  return `[${content.trim().replace(/\s+/g, ' ')}](${target.href})`;
}

function codeBlock(pre: Element): string {
  const code = codeText(pre).replace(/\n+$/, '');
  const classes = `${pre.getAttribute('class')} ${pre.querySelector('code')?.getAttribute('class')}`;
  const language = /\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] ?? '';
  let fence = '```';
  while (code.includes(fence)) fence += fence;
  return `\n\n${fence}${language}\n${code}\n${fence}\n\n`;
}

/** Highlighters end lines with `<br>` or wrap each in a `<div>`, which `textContent` would run together. */
function codeText(node: Element): string {
  if (node.localName === 'br') return '\n';
  if (!node.localName) return node.nodeName === '#text' ? (node.data ?? '') : '';
  if (NOT_CONTENT.test(node.localName)) return '';
  const text = Array.from(node.childNodes, codeText).join('');
  const endsLine = node.localName === 'div' && !text.endsWith('\n') && !node.nextSibling?.data?.startsWith('\n');
  return endsLine ? `${text}\n` : text;
}

const holdsBlocks = new WeakMap<Element, boolean>();

/** A table that holds code blocks or other tables is there for layout, and reads better as paragraphs. */
const inDataTable = (names: RegExp) => (node: Element) => {
  const table = names.test(node.localName) && node.closest('table');
  if (!table) return false;
  if (!holdsBlocks.has(table)) holdsBlocks.set(table, Boolean(table.querySelector('pre, td table')));
  return !holdsBlocks.get(table);
};

function tableRow(content: string, row: Element): string {
  const previous = row.previousElementSibling ?? row.parentNode.previousElementSibling;
  const isFirst = !previous || /^(caption|colgroup)$/.test(previous.localName);
  return `\n|${content}${isFirst ? `\n|${' --- |'.repeat(row.children.length)}` : ''}`;
}
