// Values as models write them: JSON, JavaScript, Python and Gemma literals. Nothing is evaluated, and unlike a
// JSON repairer, nothing is completed or guessed. `undefined` means that the text has no one reading.
import type { Fields } from '../../core/fields.js';
import { Cursor } from './cursor.js';

const MAX_DEPTH = 64;
const GEMMA_QUOTES = ['<|"|>', '<escape>'];
const QUOTES = ['"""', "'''", '"', "'"];
const BARE_KEY = /[\p{L}\p{N}_$@.-]*/uy;
const WORD = /[\w.+-]*/y;
const PLAIN_TEXT = /[^\\"']*/y;
const WORDS = new Map(Object.entries({ true: true, false: false, null: null, True: true, False: false, None: null }));
const ESCAPES = new Map(Object.entries({ n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' }));

/** The value that is the whole of `text`. A closing bracket too many is let pass. */
export function parseLiteral(text: string): unknown {
  const cursor = new Cursor(text);
  const value = readLiteral(cursor);
  if (typeof value === 'object') skipStrayBrackets(cursor);
  return cursor.skipSpace().done ? value : undefined;
}

export function skipStrayBrackets(cursor: Cursor): void {
  cursor.run(/[\s\]}]*/y);
}

export function readLiteral(cursor: Cursor, depth = 0): unknown {
  if (depth > MAX_DEPTH) return undefined;
  if (cursor.next('{')) return readFields(cursor, '}', depth);
  if (cursor.eat('[')) return readItems(cursor, ']', () => readLiteral(cursor, depth + 1));
  return readString(cursor) ?? readWord(cursor);
}

/** Reads `key: value` or `key=value` pairs, up to and including `closer`. */
export function readFields(cursor: Cursor, closer: string, depth = 0): Fields | undefined {
  const entries = readItems(cursor, closer, () => {
    const key = readKey(cursor);
    const value = key === undefined ? undefined : readLiteral(cursor, depth + 1);
    return value === undefined ? undefined : [key, value];
  });
  return entries && Object.fromEntries(entries);
}

/** Reads a key and the sign after it. */
export function readKey(cursor: Cursor): string | undefined {
  const key = readString(cursor.skipSpace()) ?? (cursor.run(BARE_KEY) || undefined);
  return key !== undefined && cursor.next(':', '=') ? key : undefined;
}

/** Reads items between commas, up to and including `closer`. */
export function readItems<T>(cursor: Cursor, closer: string, readItem: () => T | undefined): T[] | undefined {
  const items: T[] = [];
  // The closing tag shows that a missing bracket was forgotten, not cut off.
  const closes = () => cursor.next(closer) ?? cursor.sees('</tool_call>');
  while (!closes()) {
    const item = readItem();
    if (item === undefined) return undefined;
    items.push(item);
    if (!cursor.next(',')) return closes() ? items : undefined;
  }
  return items;
}

export function readString(cursor: Cursor): string | undefined {
  const token = cursor.eat(...GEMMA_QUOTES);
  if (token) return cursor.until(token);
  const isRaw = cursor.sees('r"', "r'") && cursor.eat('r');
  const quote = cursor.eat(...QUOTES);
  if (!quote) return undefined;
  let text = cursor.run(PLAIN_TEXT);
  while (!cursor.eat(quote)) {
    if (cursor.done) return undefined;
    if (cursor.eat('\\')) text += isRaw ? `\\${cursor.eat('\\', '"', "'") ?? ''}` : readEscape(cursor);
    else text += cursor.eat('"', "'");
    text += cursor.run(PLAIN_TEXT);
  }
  return text;
}

/** An unknown escape, such as the `\d` of a regular expression, keeps its backslash. */
function readEscape(cursor: Cursor): string {
  const code = cursor.run(/u[\da-fA-F]{4}/y);
  if (code) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
  const char = cursor.eat('"', "'", '\\', '/', ...ESCAPES.keys());
  return char ? (ESCAPES.get(char) ?? char) : '\\';
}

function readWord(cursor: Cursor): unknown {
  const word = cursor.run(WORD);
  return /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(word) ? Number(word) : WORDS.get(word);
}
