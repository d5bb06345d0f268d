import { isUtf8 } from 'node:buffer';
import type { Aid } from '../core/aids.js';
import { asUtf8, encodedLike } from '../core/encoding.js';
import { UserError } from '../core/errors.js';
import { count } from '../core/text.js';
import type { PreparedCall } from '../core/tool.js';
import { isBinary, readBytes, readText, writeBytes } from '../workspace/files.js';
import type { Place } from '../workspace/jail.js';
import { findSyntaxFault } from '../workspace/syntax.js';
import type { FileContext } from './context.js';
import { diffOf } from './diff.js';
import { excerpt, linesOf } from './lines.js';
import { findPlaceholder } from './placeholder.js';

/** A new content for a file, worked out but not yet written. */
export interface Change {
  place: Place;
  /** Absent for a new file. */
  before?: Buffer;
  after: Buffer;
  /** Tells one edit from another. Absent where the whole file is written. */
  edit?: string;
  /** More for the model to know, such as how a slip was mended. */
  note?: string;
  mended?: Aid[];
}

/** The bytes of a file that is about to be changed, or nothing if it is new. */
export async function readForChange(place: Place): Promise<Buffer | undefined> {
  const bytes = await readText(place);
  if (bytes && isBinary(bytes)) throw new UserError(`${place.path} is a binary file, and cannot be changed as text.`);
  return bytes;
}

/** The answer to a call that has nothing left to do. It writes nothing, so nobody is asked. */
export function noChange({ realPath }: Place, text: string, mended?: Aid[]): PreparedCall {
  return {
    effect: { kind: 'read', realPath, nameOnly: true },
    run: async () => ({ text, summary: 'no change', mended }),
  };
}

export async function prepareChange(context: FileContext, change: Change): Promise<PreparedCall> {
  const { place, before, after } = change;
  if (before) refuseLoss(context, change, before);
  const { diff, added, removed } = await diffOf(place.path, before, after);
  return {
    effect: { kind: 'write', ...place, creates: !before, diff },
    async run() {
      const onDisk = await readUnchanged(context, change);
      await writeBytes(place, onDisk ? encodedLike(onDisk, after) : after);
      context.seen.noteWrite(place, before, after, change.edit);
      const summary = before ? `+${added} -${removed}` : count(added, 'line');
      const warning = context.aids.has('syntax-check') ? await syntaxWarning(context, change) : undefined;
      return {
        text: [`${before ? 'Changed' : 'Created'} ${place.path} (${summary}).`, change.note, warning]
          .filter(Boolean)
          .join('\n'),
        summary: warning ? `${summary}, syntax error` : summary,
        mended: [...(change.mended ?? []), ...(warning ? ['syntax-check' as const] : [])],
      };
    },
  };
}

function refuseLoss({ aids }: FileContext, { place, after, edit }: Change, before: Buffer): void {
  if (!isUtf8(before) && edit === undefined) {
    throw new UserError(
      `${place.path} is not UTF-8, and writing it whole would lose its special characters. Use edit_file.`,
    );
  }
  if (!isUtf8(before) && addsBeyondAscii(before, after)) {
    throw new UserError(
      `${place.path} is not UTF-8, so only ASCII can be written to it safely. ` +
        'Use edit_file, and leave its special characters out of the lines that you change.',
    );
  }
  if (aids.has('placeholder-guard') && edit === undefined && isBlank(after) && !isBlank(before)) {
    throw new UserError(
      `Nothing was written: the content is empty, which would erase ${place.path}. Give its full text.`,
    );
  }
  const placeholder = aids.has('placeholder-guard') && findPlaceholder(linesOf(before), linesOf(after));
  if (placeholder) {
    throw new UserError(
      `Nothing was written: the placeholder "${placeholder}" would take the place of real code. ` +
        'Use edit_file on just the lines that change, or write out all of the code.',
    );
  }
}

const isBlank = (bytes: Buffer): boolean => !/\S/.test(bytes.toString());

/** That includes U+FFFD, which the model was shown for each byte that is not UTF-8. */
function addsBeyondAscii(before: Buffer, after: Buffer): boolean {
  const characters = new Set(after.toString().match(/\P{ASCII}/gu));
  return [...characters].some((character) => after.includes(character) && !before.includes(character));
}

/** The user may have taken minutes to approve, and worked on the file meanwhile. */
async function readUnchanged({ jail }: FileContext, { place, before }: Change): Promise<Buffer | undefined> {
  const now = jail.resolve(place.realPath).realPath === place.realPath ? await readBytes(place) : null;
  if (now !== null && (now && before ? asUtf8(now).equals(before) : now === before)) return now;
  throw new UserError(`${place.path} changed just now, so nothing was written. Read it again.`);
}

/** Says nothing of a file that did not parse before the model touched it: it may be a template, or a newer dialect. */
async function syntaxWarning(
  { jail, broken }: FileContext,
  { place, before, after }: Change,
): Promise<string | undefined> {
  const fault = await findSyntaxFault(jail.project, place.path, after);
  const wasOurs = broken.delete(place.realPath);
  if (!fault || (!wasOurs && before && (await findSyntaxFault(jail.project, place.path, before)))) return undefined;
  broken.add(place.realPath);
  const { line, message } = fault;
  const where = line ? `\n${excerpt(linesOf(after), line - 2, line + 1)}` : '';
  return `It ${wasOurs ? 'still' : 'now'} has a syntax error${line ? ` on line ${line}` : ''}: ${message}${where}\nFix that next.`;
}
