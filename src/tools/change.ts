import { isUtf8 } from 'node:buffer';
import { asUtf8, encodedLike } from '../core/encoding.js';
import { UserError } from '../core/errors.js';
import { count } from '../core/text.js';
import type { PreparedCall } from '../core/tool.js';
import { isBinary, readBytes, readText, writeBytes } from '../workspace/files.js';
import type { Place } from '../workspace/jail.js';
import { withTwins } from '../workspace/twins.js';
import type { FileContext } from './context.js';
import { diffOf } from './diff.js';

/** A new content for a file, worked out but not yet written. */
export interface PendingWrite {
  place: Place;
  /** Absent for a new file. */
  before?: Buffer;
  after: Buffer;
  /** Tells one edit from another. Absent where the whole file is written. */
  edit?: string;
  /** More for the model to know, such as how the call was repaired. */
  note?: string;
  repairs?: string[];
}

/** The bytes of a file that is about to be changed, or nothing if it is new. */
export async function readForChange({ editor }: FileContext, place: Place): Promise<Buffer | undefined> {
  await editor?.save(place.realPath);
  const bytes = await readText(place);
  if (bytes && isBinary(bytes)) throw new UserError(`${place.path} is a binary file, and cannot be changed as text.`);
  return bytes;
}

/** The answer to a call that has nothing left to do. It writes nothing, so nobody is asked. */
export function noChange({ realPath }: Place, text: string, repairs?: string[]): PreparedCall {
  const effect = { kind: 'read', realPath, nameOnly: true } as const;
  return { effect, run: async () => ({ text, summary: 'no change', repairs }) };
}

export async function prepareChange(context: FileContext, change: PendingWrite): Promise<PreparedCall> {
  const { place, before, after, edit, note, repairs } = change;
  if (!before) refuseTwin(context, place);
  else if (!isUtf8(before)) refuseLoss(change, before);
  const { diff, added, removed } = await diffOf(place.path, before, after);
  return {
    effect: { kind: 'write', ...place, creates: !before, diff, content: { before, after, whole: edit === undefined } },
    async run({ callId }) {
      const onDisk = await readUnchanged(context, change);
      await writeBytes(place, onDisk ? encodedLike(onDisk, after) : after);
      context.seen.noteWrite(place, before, after, edit, callId);
      const summary = before ? `+${added} -${removed}` : count(added, 'line');
      const text = `${before ? 'Changed' : 'Created'} ${place.path} (${summary}).`;
      return { text: note ? `${text}\n${note}` : text, summary, repairs };
    },
  };
}

/** On macOS and Windows the two would be one, so a repository with both cannot be checked out there. */
function refuseTwin({ jail }: FileContext, { path, realPath }: Place): void {
  const twin = withTwins(realPath, (name) => name.toLowerCase());
  if (twin !== realPath)
    throw new UserError(
      `${path} differs only in letter case from what is there. Write ${jail.placeOf(twin).path}, or rename that with mv.`,
    );
}

function refuseLoss({ place, after, edit }: PendingWrite, before: Buffer): void {
  if (edit === undefined) {
    throw new UserError(
      `${place.path} is not UTF-8, and writing it whole would lose its special characters. Use edit_file.`,
    );
  }
  if (addsBeyondAscii(before, after)) {
    throw new UserError(
      `${place.path} is not UTF-8, so only ASCII can be written to it safely. ` +
        'Use edit_file, and leave its special characters out of the lines that you change.',
    );
  }
}

/** That includes U+FFFD, which the model was shown for each byte that is not UTF-8. */
function addsBeyondAscii(before: Buffer, after: Buffer): boolean {
  const characters = new Set(after.toString().match(/\P{ASCII}/gu));
  return [...characters].some((character) => after.includes(character) && !before.includes(character));
}

/** The user may have taken minutes to approve, and worked on the file meanwhile. */
async function readUnchanged(
  { jail, editor }: FileContext,
  { place, before }: PendingWrite,
): Promise<Buffer | undefined> {
  await editor?.save(place.realPath);
  const now = jail.resolve(place.realPath).realPath === place.realPath ? await readBytes(place) : null;
  if (now !== null && (now && before ? asUtf8(now).equals(before) : now === before)) return now;
  throw new UserError(`${place.path} changed just now, so nothing was written. Read it again.`);
}
