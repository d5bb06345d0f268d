import * as z from 'zod';
import { defineTool } from '../core/define-tool.js';
import { UserError } from '../core/errors.js';
import { count } from '../core/text.js';
import type { PreparedCall, Tool } from '../core/tool.js';
import type { Place } from '../workspace/jail.js';
import { findSyntaxFault } from '../workspace/syntax.js';
import { noChange, prepareChange, readForChange } from './change.js';
import { type FileContext, resolvePath } from './context.js';
import { isApplied } from './edit/applied.js';
import { type Edit, findMatches, type Matches } from './edit/match.js';
import { nearestLines } from './edit/nearest.js';
import { Source, type Splice, toBytes } from './edit/source.js';
import { excerpt, linesOf } from './lines.js';
import { notFound } from './path-hints.js';

export function editFileTool(context: FileContext): Tool {
  return defineTool({
    name: 'edit_file',
    description: 'Replace text in a file that you have read. To add text, repeat old_string in new_string.',
    arguments: z.object({
      path: z.string().min(1, 'must not be empty'),
      old_string: z.string().describe('exact text that occurs once, without line numbers'),
      new_string: z.string(),
      replace_all: z.boolean().optional(),
    }),
    async prepare({ path, old_string, new_string, replace_all = false }) {
      const place = resolvePath(context, path);
      const before = await readForChange(place);
      if (!old_string && !before?.length)
        return prepareChange(context, { place, before, after: Buffer.from(new_string) });
      if (!before) throw await notFound(context, place);
      if (!old_string) {
        throw new UserError(
          'old_string is empty. To add text, put a line next to the spot in old_string, and that line with the new text in new_string.',
        );
      }
      if (old_string === new_string)
        throw new UserError('No change: old_string and new_string are the same. Put the corrected text in new_string.');
      await context.seen.assertEditable(place, before);
      return prepareEdit(context, place, before, {
        old: toBytes(old_string),
        new: toBytes(new_string),
        all: replace_all,
      });
    },
  });
}

async function prepareEdit(context: FileContext, place: Place, before: Buffer, edit: Edit): Promise<PreparedCall> {
  const forgiving = context.aids.has('loose-edits');
  const source = new Source(before);
  const id = JSON.stringify([edit.old, edit.new]);
  const found = await readingThatParses(context, place, source, findMatches(source.text, edit, forgiving));
  const { slip } = found;
  const splices = found.splices.filter(({ start }) => !source.mayBeInsideCharacter(start));
  const unsafe = found.splices.filter(({ start }) => source.mayBeInsideCharacter(start));
  const leftOut =
    unsafe.length > 0 &&
    `${place.path} is not UTF-8, and the match on line ${lineList(source, unsafe)} may be half of a special character, so it stays.`;
  if (leftOut && splices.length === 0)
    throw new UserError(`${leftOut} Start old_string further on, or quote the whole line.`);
  if (forgiving && (context.seen.lastEdit(place, before) === id || isApplied(source.text, edit, splices))) {
    return noChange(place, `No change: this edit is already applied to ${place.path}.`, ['loose-edits']);
  }
  const [first] = splices;
  if (!first) throw miss(place, before, source, edit);
  if (splices.length > 1 && !edit.all) {
    throw new UserError(
      `old_string occurs ${splices.length} times in ${place.path} (line ${lineList(source, splices)}). ` +
        'Add the lines around it to pick one, or set replace_all.',
    );
  }

  const after = source.spliced(splices);
  if (after.equals(before)) return noChange(place, `No change: ${place.path} reads that way already.`);
  const line = source.lineAt(first.start);
  const result = () => excerpt(linesOf(after), line, line + first.text.replace(/\n$/, '').split('\n').length - 1);
  const notes = [
    splices.length > 1 && `Replaced in ${count(splices.length, 'place')}.`,
    leftOut,
    slip && `old_string matched apart from its ${slip}.${first.text && ` The text is now:\n${result()}`}`,
  ];
  const note = notes.filter(Boolean).join(' ');
  return prepareChange(context, { place, before, after, edit: id, note, mended: slip ? ['loose-edits'] : [] });
}

function lineList(source: Source, splices: Splice[]): string {
  return [...new Set(splices.slice(0, 8).map(({ start }) => source.lineAt(start)))].join(', ');
}

/** Where the indentation of the new text has several readings, the literal one yields only to one that alone parses. */
async function readingThatParses(
  { jail }: FileContext,
  { path }: Place,
  source: Source,
  matches: Matches,
): Promise<Matches> {
  const parses = async (splices: Splice[]) => !(await findSyntaxFault(jail.project, path, source.spliced(splices)));
  if (!matches.alternatives?.length || (await parses(matches.splices))) return matches;
  for (const splice of matches.alternatives)
    if (await parses([splice])) return { splices: [splice], slip: 'indentation' };
  return matches;
}

function miss({ path }: Place, before: Buffer, source: Source, edit: Edit): UserError {
  const near = nearestLines(source.text, edit.old);
  const help = near
    ? `Copy it exactly. The nearest lines are:\n${excerpt(linesOf(before), near.first - 1, near.last + 1)}`
    : 'Read the file again, and copy the text exactly.';
  return new UserError(`old_string is not in ${path}, so nothing was written. ${help}`);
}
