import { isUtf8 } from 'node:buffer';
import * as z from 'zod';
import { defineTool } from '../core/define-tool.js';
import { UserError } from '../core/errors.js';
import { count } from '../core/text.js';
import type { ReadContext, Tool, ToolOutput } from '../core/tool.js';
import { fullName, startOfComment } from '../workspace/code/definitions.js';
import { isBinary, isFolder, readText } from '../workspace/files.js';
import type { Place } from '../workspace/jail.js';
import { leading } from '../workspace/saved-output.js';
import { type FileContext, locate, MissingPath } from './context.js';
import { linesOf, numbered } from './lines.js';
import { FOOTER_CHARS, listFolder } from './listing.js';
import { ambiguous, findSymbols, outlineOf } from './symbols.js';

const NOT_UTF8 =
  '[This file is not UTF-8: \uFFFD stands for other bytes. Change it with edit_file, and leave those out.]';

/** Unasked, a longer file is shown as its outline. */
const MAX_WHOLE_BYTES = 12_000;
/** Shorter text costs less than the step in which the model might ask for it again. */
const FEWEST_RECALLED_CHARS = 500;

interface Range {
  offset?: number;
  limit?: number;
  symbol?: string;
}

export function readFileTool(context: FileContext): Tool {
  return defineTool({
    name: 'read_file',
    description: 'Read a file, or one symbol of it. Lines come as number|text.',
    arguments: z.object({
      path: z.string(),
      offset: z.int().optional().describe('first line'),
      limit: z.int().optional().describe('number of lines'),
      symbol: z.string().optional().describe('a function or class'),
    }),
    async prepare({ path, symbol, ...lines }) {
      const { place, effect } = locate(context, path);
      const range = { ...lines, symbol: symbol && !isFiller(symbol, place) ? symbol : undefined };
      return { effect, run: (reader) => readPlace(context, place, range, reader) };
    },
  });
}

/** Small models fill in every argument, and `symbol` with a word for nothing or the file's own name. */
function isFiller(symbol: string, { path }: Place): boolean {
  return /^\s*(?:None|null|undefined)?\s*$/.test(symbol) || (symbol.includes('.') && `/${path}`.endsWith(`/${symbol}`));
}

/** Shows the model a page of a file, or the entries of a folder. */
export async function readPlace(
  context: FileContext,
  place: Place,
  range: Range,
  reader: ReadContext,
): Promise<ToolOutput> {
  if (await isFolder(place.realPath)) return listFolder(context.jail, place, reader);
  const unsaved = await context.editor?.unsaved(place.realPath);
  const bytes = unsaved === undefined ? await readText(place) : Buffer.from(unsaved);
  if (!bytes) throw new MissingPath(place.path);
  if (isBinary(bytes)) throw new UserError(`${place.path} is a binary file of ${count(bytes.length, 'byte')}.`);

  const lines = linesOf(bytes);
  const room = reader.maxChars - FOOTER_CHARS;
  const isUnbounded = range.offset === undefined && !range.limit && !range.symbol;
  const outline =
    isUnbounded && bytes.length > Math.min(MAX_WHOLE_BYTES, room) && (await outlineOf(place, lines, room));
  if (outline) return { text: outline, summary: `outline of ${count(lines.length, 'line')}` };
  const { offset = 1, limit = 0 } = range.symbol ? await rangeOf(place, lines, range.symbol) : range;
  const first = Math.max(1, offset < 0 ? lines.length + offset + 1 : offset);
  if (first > Math.max(lines.length, 1)) {
    throw new UserError(`${place.path} has only ${count(lines.length, 'line')}. Use a smaller offset.`);
  }
  const wanted = lines.slice(first - 1, first - 1 + Math.min(limit > 0 ? limit : room, room));
  const page = leading(
    wanted.map((line, i) => numbered(line, first + i)),
    room,
  );
  const last = first + page.length - 1;
  const text = lines.slice(first - 1, last).join('\n');
  const isRepeat =
    reader.callId && !reader.isUnseen && text.length >= FEWEST_RECALLED_CHARS && context.seen.knows(place, bytes);
  if (isRepeat && context.seen.recall(place, text)) {
    return {
      text: `You have lines ${first}-${last} of ${place.path} above, and they are unchanged.`,
      summary: 'unchanged',
    };
  }
  if (!reader.isUnseen) context.seen.noteShown(text, reader.callId, place);
  context.seen.noteRead(place, bytes, first, last === lines.length ? Infinity : last, reader.callId);

  if (lines.length === 0) return { text: `${place.path} is empty.`, summary: 'empty' };
  if (page.length === 0) return startOfLongLine(lines, first, room);
  const isCut = range.symbol ? page.length < limit : last < lines.length;
  if (isCut) page.push(`[Lines ${first}-${last} of ${lines.length}. For more, use offset=${last + 1}.]`);
  if (!isUtf8(bytes)) page.push(NOT_UTF8);
  const whole = first === 1 && last === lines.length;
  return { text: page.join('\n'), summary: whole ? count(last, 'line') : `lines ${first}-${last} of ${lines.length}` };
}

/** With the comment above it. Overloads, which stand together, count as one. */
async function rangeOf(place: Place, lines: string[], symbol: string): Promise<Range> {
  const found = await findSymbols(place, lines, symbol);
  const [start, end] = [startOfComment(lines, found[0]?.start ?? 0), found.at(-1)?.end ?? 0];
  const between = end - start - found.reduce((sum, one) => sum + one.end - one.start, 0);
  if (found.length > 1 && (new Set(found.map(fullName)).size > 1 || between > 10 * found.length))
    throw ambiguous(place, found, 'Name its class too, or give an offset.');
  return { offset: start + 1, limit: end - start };
}

/** A line that fills the window by itself is minified or data, so a little of it says enough. */
function startOfLongLine(lines: string[], number: number, room: number): ToolOutput {
  const line = lines[number - 1] ?? '';
  const start = numbered(line.slice(0, Math.min(room, 2000)).toWellFormed(), number);
  const next = number < lines.length ? ` For the next, use offset=${number + 1}.` : '';
  return {
    text: `${start}\n[Cut: this line has ${count(line.length, 'character')}.${next}]`,
    summary: `part of line ${number}`,
  };
}
