import { isUtf8 } from 'node:buffer';
import * as z from 'zod';
import { defineTool } from '../core/define-tool.js';
import { UserError } from '../core/errors.js';
import { reindented } from '../core/text.js';
import type { PreparedCall, Tool } from '../core/tool.js';
import { definitionsOf, fullName, startOfComment } from '../workspace/code/definitions.js';
import type { Place } from '../workspace/jail.js';
import { noChange, prepareChange, readForChange } from './change.js';
import type { FileContext } from './context.js';
import { Source, toBytes } from './edit/source.js';
import { linesOf } from './lines.js';
import { ambiguous, findSymbols } from './symbols.js';

/** What the model is not shown, and so cannot write back. */
const HIDDEN = /[^\P{Cc}\t\r\n]/u;

export function writeFileTool(context: FileContext): Tool {
  return defineTool({
    name: 'write_file',
    description: 'Create a file, or replace all of one, or only one symbol.',
    arguments: z.object({
      path: z.string().min(1, 'must not be empty'),
      content: z.string(),
      symbol: z.string().optional(),
    }),
    async prepare({ path, content, symbol }) {
      if (/\/\s*$/.test(path))
        throw new UserError(`${path} names a folder. Write a file in it, which also makes the folder.`);
      const place = context.jail.resolve(path);
      const before = await readForChange(context, place);
      if (symbol && before?.length) return prepareSymbol(context, place, before, symbol, content);
      const source = before?.length ? new Source(before) : undefined;
      const after = source?.rewritten(content) ?? Buffer.from(content);
      if (before?.equals(after)) return noChange(place, `No change: ${place.path} has this content already.`);
      if (before?.length) context.seen.assertReplaceable(place, before);
      if (before && HIDDEN.test(before.toString())) {
        throw new UserError(`${place.path} holds control characters that writing it whole would lose. Use edit_file.`);
      }
      return prepareChange(context, { place, before, after });
    },
  });
}

async function prepareSymbol(
  context: FileContext,
  place: Place,
  before: Buffer,
  symbol: string,
  content: string,
): Promise<PreparedCall> {
  const lines = linesOf(before);
  const found = await findSymbols(place, lines, symbol);
  const [old] = found;
  if (!old || found.length > 1) throw ambiguous(place, found, 'Name its class too, or use edit_file.');
  const text = lines.slice(old.start, old.end).join('\n');
  if (!context.seen.knowsWhole(place, before) && !context.seen.holds(place, text))
    throw new UserError(`You have not read ${fullName(old)} as it is now. Read it with symbol, then replace it.`);
  const all = await definitionsOf(place.path, lines);
  const sharesLine = all.some(({ name, start, end }) => name !== old.name && start === old.start && end === old.end);
  if (!isUtf8(before) || HIDDEN.test(text) || sharesLine)
    throw new UserError(`${fullName(old)} cannot be replaced whole. Use edit_file.`);

  const fresh = reindented(
    content
      .replace(/^\s*\n/, '')
      .trimEnd()
      .split(/\r?\n/),
    lines[old.start] ?? '',
  );
  const others = all.filter(({ start, name }) => (start < old.start || start >= old.end) && name !== old.name);
  const given = (await definitionsOf(place.path, content.split('\n'))).map(fullName);
  if (!content.includes(old.name) || others.some((one) => given.includes(fullName(one))))
    throw new UserError(
      `Nothing was written: content must be all of ${fullName(old)}, from its first line, and no other symbol.`,
    );
  // Its comment and decorators stay, unless the new text brings its own.
  const first = /^\s*(?:[@#]|\/[/*])/.test(content) ? startOfComment(lines, old.start) : old.start;
  const source = new Source(before);
  const offsetOf = (line: number) => toBytes(lines.slice(0, line).join('\n')).length;
  const splice = { start: offsetOf(first) + Math.sign(first), end: offsetOf(old.end), text: toBytes(fresh.join('\n')) };
  const after = source.spliced([splice]);
  if (after.equals(before)) return noChange(place, `No change: ${fullName(old)} reads that way already.`);
  context.seen.noteShown(fresh.join('\n'), undefined, place);
  return prepareChange(context, { place, before, after, edit: symbol });
}
