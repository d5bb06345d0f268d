import type { ToolSchema } from '../../core/conversation.js';
import type { RawCall } from '../../core/model.js';
import { Cursor } from '../aliases/cursor.js';
import { MarkdownPlace } from './markdown-place.js';
import type { Reading, Syntax } from './syntax.js';
import { gemma, harmony, kimi, lfm, mistral } from './syntaxes/control-tokens.js';
import { fenced } from './syntaxes/fenced.js';
import { json } from './syntaxes/json.js';
import { named } from './syntaxes/named.js';
import { pythonList } from './syntaxes/python.js';
import { tagged } from './syntaxes/tagged.js';
import { inventedData, inventedResult, rule, wrappers } from './syntaxes/wrappers.js';
import { invoke, qwenXml } from './syntaxes/xml.js';

const UNFENCED = [tagged, qwenXml, invoke, gemma, mistral, harmony, kimi, lfm, wrappers, json, pythonList, named];
const SYNTAXES = [inventedResult, ...UNFENCED, fenced((cursor, tools) => readAny(UNFENCED, cursor, tools).reading)];
const MID_LINE = SYNTAXES.filter((syntax) => !syntax.startsLine);
const AT_LINE_START = { nothing: [...SYNTAXES, rule], calls: [...SYNTAXES, rule, inventedData], prose: SYNTAXES };
/** No call starts inside a word or with white space. */
const STRIDE = /[\p{L}\p{N}_]+|\s+|./suy;
/** Longer undecided text is read again only once it has grown by a quarter, which keeps the work linear. */
const ALWAYS_REREAD = 256;

export interface Markup {
  kind: 'markup';
  text: string;
  calls: RawCall[] | 'broken';
  marked: boolean;
  /** No prose comes before it. */
  leads: boolean;
}

export type Piece = { kind: 'prose'; text: string } | Markup;

/** Splits a reply into prose and call markup, in one go or as it streams. */
export class Splitter {
  private readonly place = new MarkdownPlace();
  private soFar: keyof typeof AT_LINE_START = 'nothing';
  private undecided = '';
  private lastRead = 0;

  constructor(private readonly tools: readonly ToolSchema[]) {}

  /** The pieces of a whole reply. */
  split(text: string): Piece[] {
    return this.read(text, true);
  }

  /** The pieces that can be judged now that this text has come too. */
  push(text: string): Piece[] {
    this.undecided += text;
    if (this.lastRead > ALWAYS_REREAD && this.undecided.length < this.lastRead * 1.25) return [];
    return this.read(this.undecided, false);
  }

  private read(text: string, isComplete: boolean): Piece[] {
    const pieces: Piece[] = [];
    let at = 0;
    while (at < text.length) {
      const cursor = new Cursor(text, at);
      const { reading, marked } = readAny(this.syntaxesHere(text.charAt(at)), cursor, this.tools);
      if (cursor.hitEnd && !isComplete) break;
      if (cursor.at === at) cursor.run(STRIDE);
      const part = text.slice(at, cursor.at);
      at = cursor.at;
      // Backticks in a call's arguments are not Markdown, but a line break after it still starts a line.
      this.place.pass(Array.isArray(reading) ? part.slice(part.trimEnd().length) : part);
      if (reading?.length && this.soFar === 'nothing') this.soFar = 'calls';
      if (!reading && part.trim()) this.soFar = 'prose';
      const last = pieces.at(-1);
      if (reading) pieces.push({ kind: 'markup', text: part, calls: reading, marked, leads: this.soFar !== 'prose' });
      else if (last?.kind === 'prose') last.text += part;
      else pieces.push({ kind: 'prose', text: part });
    }
    this.undecided = text.slice(at);
    this.lastRead = this.undecided.length;
    return pieces;
  }

  private syntaxesHere(char: string): Syntax[] {
    if (this.place.isQuoted || !char.trim()) return [];
    if (!this.place.startsLine) return MID_LINE;
    return AT_LINE_START[this.soFar];
  }
}

/** The first syntax that moves the cursor owns the text that it passed, so that none is read twice. */
function readAny(
  syntaxes: Syntax[],
  cursor: Cursor,
  tools: readonly ToolSchema[],
): { reading: Reading; marked: boolean } {
  const start = cursor.at;
  for (const { read, marked } of syntaxes) {
    const reading = read(cursor, tools);
    if (cursor.at > start) return { reading, marked };
  }
  return { reading: undefined, marked: false };
}
