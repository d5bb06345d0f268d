import { Lexer, type Token, type Tokens } from 'marked';
import { stripControls } from '../../core/text.js';

/** A piece of Markdown that can be drawn by itself. */
export interface Block {
  text: string;
  /** It goes on with the list or the code of the block before it. */
  continues: boolean;
}

export const NO_BLOCK: Block = { text: '', continues: false };

/** A block is cut at this size whatever it is, which bounds the work for each token and each frame. */
const MAX_CHARS = 8000;
/** Highlighting starts afresh at a cut, so code is cut between definitions until it grows this long. */
const MAX_CODE_LINES = 40;

/** Adds streamed text to the open block, and splits off what later text can no longer change. */
export function growBlock(block: Block, text: string): { finished: Block[]; open: Block } {
  const finished: Block[] = [];
  let open = block;
  for (let at = 0; at < text.length; at += MAX_CHARS) {
    const piece = text.slice(at, at + MAX_CHARS);
    open = { ...open, text: open.text + piece };
    if (!piece.includes('\n') && open.text.length <= MAX_CHARS) continue;
    const blocks = split(open);
    open = blocks.pop() as Block;
    finished.push(...blocks);
  }
  return { finished, open };
}

/** The last block that it gives is still open. */
function split(block: Block): Block[] {
  const end = block.text.lastIndexOf('\n') + 1;
  const lines = stripControls(block.text.slice(0, end));
  const blocks: Block[] = [];
  let { continues } = block;
  let rest = lines;
  const tokens = lex(lines).filter(({ type }) => type !== 'space');
  const last = tokens.at(-1);
  const start = last ? lines.lastIndexOf(last.raw.trimEnd()) : -1;
  if (tokens.length > 1 && start > 0) {
    blocks.push({ text: lines.slice(0, start), continues });
    [rest, continues] = [lines.slice(start), false];
  }
  const cut = last && start >= 0 ? (cutList(last, rest) ?? cutCode(last, rest)) : undefined;
  if (cut) {
    blocks.push({ text: cut.head, continues });
    [rest, continues] = [cut.tail, true];
  }
  const open = { text: rest + block.text.slice(end), continues };
  return open.text.length > MAX_CHARS ? [...blocks, ...cutAnywhere(open)] : [...blocks, open];
}

/** Gives no tokens for text that is nested too deeply to parse. */
export function lex(markdown: string): Token[] {
  if (/^[ \t>*+\-\d.)]{200}/m.test(markdown.replace(/-{3,}/g, ''))) return [];
  return Lexer.lex(markdown, { gfm: true });
}

interface TextSplit {
  head: string;
  tail: string;
}

function cutList(token: Token, text: string): TextSplit | undefined {
  const items = token.type === 'list' ? (token as Tokens.List).items : [];
  const at = items.length > 1 ? text.lastIndexOf((items.at(-1) as Token).raw.trimEnd()) : -1;
  return at > 0 ? { head: text.slice(0, at), tail: text.slice(at) } : undefined;
}

const OPENING_FENCE = /^\s*(`{3,}|~{3,}).*\n/;

function cutCode(token: Token, text: string): TextSplit | undefined {
  const [opening, fence = ''] = (token.type === 'code' && OPENING_FENCE.exec(text)) || [];
  if (!opening) return undefined;
  const lines = text.slice(opening.length, -1).split('\n');
  if (lines.some((line) => line.trim().startsWith(fence))) return undefined;
  const definition = lines.findLastIndex((line, index) => lines[index - 1] === '' && /^\S/.test(line));
  const limit = lines.length > MAX_CODE_LINES ? lines.length - 1 : definition;
  // Blank lines go with what follows them, since a block is drawn without its trailing ones.
  const at = lines.findLastIndex((line, index) => index < limit && line.trim()) + 1;
  if (at < 1) return undefined;
  return {
    head: `${opening}${lines.slice(0, at).join('\n')}\n${fence}`,
    tail: `${opening}${lines.slice(at).join('\n')}\n`,
  };
}

function cutAnywhere({ text, continues }: Block): Block[] {
  const opening = OPENING_FENCE.exec(text.slice(0, 100))?.[0] ?? '';
  const at = text.length - ((text.slice(-100).match(/\S*$/)?.[0].length ?? 0) % 100);
  return [
    { text: text.slice(0, at), continues },
    { text: opening + text.slice(at), continues: true },
  ];
}
