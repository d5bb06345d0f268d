import * as z from 'zod';
import { defineTool } from '../core/define-tool.js';
import { UserError } from '../core/errors.js';
import { count } from '../core/text.js';
import type { PreparedCall, Tool } from '../core/tool.js';
import type { Place } from '../workspace/jail.js';
import { noChange, prepareChange, readForChange } from './change.js';
import { type FileContext, MissingPath } from './context.js';
import { type Edit, exactMatches, type Matches } from './edit/exact.js';
import { nearestLines } from './edit/nearest.js';
import { Source, type Splice, toBytes } from './edit/source.js';
import { excerpt, linesOf } from './lines.js';

/** Finds where an edit applies. `id` tells one edit from another. */
export type Matcher = (
  file: { place: Place; bytes: Buffer; source: Source },
  edit: Edit,
  id: string,
) => Promise<Matches>;

const exactly: Matcher = async ({ source }, edit) => ({ splices: exactMatches(source.text, edit) });

export function editFileTool(context: FileContext, match = exactly): Tool {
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
      const place = context.jail.resolve(path);
      const before = await readForChange(context, place);
      if (!old_string && !before?.length)
        return prepareChange(context, { place, before, after: Buffer.from(new_string) });
      if (!before) throw new MissingPath(place.path);
      if (!old_string) {
        throw new UserError(
          'old_string is empty. To add text, put a line next to the spot in old_string, and that line with the new text in new_string.',
        );
      }
      if (old_string === new_string)
        throw new UserError('No change: old_string and new_string are the same. Put the corrected text in new_string.');
      await context.seen.assertEditable(place, before, old_string);
      const edit = { old: toBytes(old_string), new: toBytes(new_string), all: replace_all };
      return prepareEdit(context, place, before, edit, match);
    },
  });
}

async function prepareEdit(
  context: FileContext,
  place: Place,
  before: Buffer,
  edit: Edit,
  match: Matcher,
): Promise<PreparedCall> {
  const source = new Source(before);
  const id = JSON.stringify([edit.old, edit.new]);
  const found = await match({ place, bytes: before, source }, edit, id);
  const { ignored, repairs } = found;
  if (found.applied) return noChange(place, `No change: this edit is already applied to ${place.path}.`, repairs);
  const splices = found.splices.filter(({ start }) => !source.mayBeInsideCharacter(start));
  const unsafe = found.splices.filter(({ start }) => source.mayBeInsideCharacter(start));
  const leftOut =
    unsafe.length > 0 &&
    `${place.path} is not UTF-8, and the match on line ${lineList(source, unsafe)} may be half of a special character, so it stays.`;
  if (leftOut && splices.length === 0)
    throw new UserError(`${leftOut} Start old_string further on, or quote the whole line.`);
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
    ignored && `old_string matched apart from its ${ignored}.${first.text && ` The text is now:\n${result()}`}`,
  ];
  const note = notes.filter(Boolean).join(' ');
  return prepareChange(context, { place, before, after, edit: id, note, repairs });
}

function lineList(source: Source, splices: Splice[]): string {
  return [...new Set(splices.slice(0, 8).map(({ start }) => source.lineAt(start)))].join(', ');
}

function miss({ path }: Place, before: Buffer, source: Source, edit: Edit): UserError {
  const near = nearestLines(source.text, edit.old);
  const help = near
    ? `Copy it exactly. The nearest lines are:\n${excerpt(linesOf(before), near.first - 1, near.last + 1)}`
    : 'Read the file again, and copy the text exactly.';
  return new UserError(`old_string is not in ${path}, so nothing was written. ${help}`);
}
