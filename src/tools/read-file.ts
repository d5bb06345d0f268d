import { isUtf8 } from 'node:buffer';
import * as z from 'zod';
import { defineTool } from '../core/define-tool.js';
import { UserError } from '../core/errors.js';
import { count } from '../core/text.js';
import type { ReadContext, Tool, ToolOutput } from '../core/tool.js';
import { isBinary, isFolder, readText } from '../workspace/files.js';
import type { Place } from '../workspace/jail.js';
import { leading } from '../workspace/saved-output.js';
import { type FileContext, locate, MissingPath } from './context.js';
import { linesOf, numbered } from './lines.js';
import { FOOTER_CHARS, listFolder } from './listing.js';

const NOT_UTF8 =
  '[This file is not UTF-8: \uFFFD stands for other bytes. Change it with edit_file, and leave those out.]';

interface Range {
  offset?: number;
  limit?: number;
}

export function readFileTool(context: FileContext): Tool {
  return defineTool({
    name: 'read_file',
    description: 'Read a file. Lines come as number|text.',
    arguments: z.object({
      path: z.string(),
      offset: z.int().optional().describe('first line'),
      limit: z.int().optional().describe('number of lines'),
    }),
    async prepare({ path, ...range }) {
      const { place, effect } = locate(context, path);
      return { effect, run: (reader) => readPlace(context, place, range, reader) };
    },
  });
}

/** Shows the model a page of a file, or the entries of a folder. */
export async function readPlace(
  context: FileContext,
  place: Place,
  range: Range,
  reader: ReadContext,
): Promise<ToolOutput> {
  if (await isFolder(place.realPath)) return listFolder(context.jail, place, reader);
  const bytes = await readText(place);
  if (!bytes) throw new MissingPath(place.path);
  if (isBinary(bytes)) throw new UserError(`${place.path} is a binary file of ${count(bytes.length, 'byte')}.`);

  const lines = linesOf(bytes);
  const { offset = 1, limit = 0 } = range;
  const first = Math.max(1, offset < 0 ? lines.length + offset + 1 : offset);
  if (first > Math.max(lines.length, 1)) {
    throw new UserError(`${place.path} has only ${count(lines.length, 'line')}. Use a smaller offset.`);
  }
  const room = reader.maxChars - FOOTER_CHARS;
  const wanted = lines.slice(first - 1, first - 1 + Math.min(limit > 0 ? limit : room, room));
  const page = leading(
    wanted.map((line, i) => numbered(line, first + i)),
    room,
  );
  const last = first + page.length - 1;
  context.seen.noteRead(place, bytes, first, last === lines.length ? Infinity : last, reader.callId);

  if (lines.length === 0) return { text: `${place.path} is empty.`, summary: 'empty' };
  if (page.length === 0) return startOfLongLine(lines, first, room);
  if (last < lines.length) page.push(`[Lines ${first}-${last} of ${lines.length}. For more, use offset=${last + 1}.]`);
  if (!isUtf8(bytes)) page.push(NOT_UTF8);
  const whole = first === 1 && last === lines.length;
  return { text: page.join('\n'), summary: whole ? count(last, 'line') : `lines ${first}-${last} of ${lines.length}` };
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
