import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';
import { markedTerminal } from 'marked-terminal';
import stringWidth from 'string-width';
import { lex } from '../state/blocks.js';
import { fold, hang, safe, wrap } from './lines.js';
import { GUTTER, style } from './style.js';

const plain = (text: string): string => text;
const sheet = {
  keyword: style.magenta,
  built_in: style.cyan,
  type: style.cyan,
  literal: style.cyan,
  number: style.cyan,
  string: style.green,
  regexp: style.green,
  comment: style.dim,
  meta: style.dim,
  title: style.blue,
  name: style.blue,
  attr: style.blue,
  section: style.bold,
  addition: style.green,
  deletion: style.red,
};

const options = {
  code: plain,
  html: plain,
  paragraph: plain,
  table: plain,
  link: plain,
  href: style.underline,
  strong: style.bold,
  em: style.italic,
  del: style.level > 0 ? style.strikethrough : (text: string) => `~~${text}~~`,
  codespan: style.level > 0 ? style.cyan : (text: string) => `\`${text}\``,
  image: (href: string, _title: unknown, text: string) => `${text} (${href})`,
  emoji: false,
  hyperlinks: false,
  tab: 0,
  tableOptions: { style: { head: [], border: [], compact: true } },
};

const marked = new Marked(markedTerminal(options, { sheet }));
const render = (token: Token): string => marked.parser([token], marked.defaults).slice(0, -2);
const inline = (tokens: Token[]): string =>
  render({ type: 'paragraph', raw: '', text: '', tokens: tokens.map(keepingUnderscores) });

/** Models write bold with stars. Underscores belong to a name, such as `__init__.py`. */
function keepingUnderscores(token: Token): Token {
  if (token.type === 'strong' && /^__\w+__$/.test(token.raw)) return { type: 'text', raw: token.raw, text: token.raw };
  return 'tokens' in token && token.tokens ? { ...token, tokens: token.tokens.map(keepingUnderscores) } : token;
}

/** marked-terminal styles and highlights. Layout is done here, as it measures in code units and cannot hang a list. */
export function drawMarkdown(markdown: string, width: number): string[] {
  const text = safe(markdown);
  const tokens = lex(text);
  return tokens.length > 0 ? drawBlocks(tokens, width, ['']) : wrap(text.trimEnd(), width);
}

function drawBlocks(tokens: Token[], width: number, gap: string[]): string[] {
  const blocks = tokens.filter(({ type }) => type !== 'space' && type !== 'checkbox');
  return blocks.flatMap((token, index) => [...(index > 0 ? gap : []), ...drawBlock(token as MarkedToken, width)]);
}

function drawBlock(token: MarkedToken, width: number): string[] {
  switch (token.type) {
    case 'paragraph':
    case 'text':
      return wrap(inline(token.tokens ?? [token]), width);
    case 'heading':
      return wrap(style.level > 0 ? style.bold(inline(token.tokens)) : token.raw.trim(), width);
    case 'code':
      return drawCode(token, width);
    case 'list':
      return token.items.flatMap((item) => drawItem(item, width));
    case 'blockquote':
      return drawBlocks(token.tokens, width - GUTTER, ['']).map((line) => style.dim('│ ') + line);
    case 'table':
      return drawTable(token, width);
    case 'hr':
      return [style.dim('─'.repeat(Math.min(width, 24)))];
    default:
      return wrap(token.raw.trimEnd(), width);
  }
}

function drawCode(token: Tokens.Code, width: number): string[] {
  // With no language named, the highlighter would try every one that it knows.
  const lang = token.lang?.split(/\W/)[0]?.toLowerCase() || 'text';
  const lines = render({ ...token, lang, text: token.text.trimEnd() }).split('\n');
  return hang(
    ' '.repeat(GUTTER),
    lines.flatMap((line) => fold(line, width - GUTTER)),
  );
}

function drawItem(item: Tokens.ListItem, width: number): string[] {
  const bullet = /^\s*(\d+[.)])/.exec(item.raw)?.[1] ?? '•';
  const inParagraph = item.tokens[0]?.type !== 'checkbox';
  const marker = `${bullet} ${item.task && !inParagraph ? `[${item.checked ? 'x' : ' '}] ` : ''}`;
  const lines = drawBlocks(item.tokens, width - marker.length, []);
  return hang(style.dim(marker), lines.length > 0 ? lines : ['']);
}

/** A table too wide for the window becomes a list of records, which loses nothing. */
function drawTable(token: Tokens.Table, width: number): string[] {
  const lines = render(token).split('\n');
  if (stringWidth(lines[0] ?? '') <= width)
    return lines.map((line) => line.replace(/[─-╋]+/g, (rule) => style.dim(rule)));
  const names = token.header.map((cell) => style.bold(inline(cell.tokens)));
  return token.rows.flatMap((row) => {
    const fields = row.flatMap((cell, index) => wrap(`${names[index]}: ${inline(cell.tokens)}`, width - GUTTER));
    return hang(style.dim('• '), fields);
  });
}
