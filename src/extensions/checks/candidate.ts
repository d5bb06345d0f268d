import type { ResultEntry } from '../../core/entry.js';
import type { Run } from '../../core/extension.js';
import { earlyEnd, type ReplyChunk } from '../../core/model.js';
import type { Purpose } from '../../core/permission.js';
import { prepareChange } from '../../tools/change.js';
import type { FileContext } from '../../tools/context.js';
import { Source } from '../../tools/edit/source.js';
import type { Place } from '../../workspace/jail.js';
import { codeBlocks, replaceByName } from './replace-by-name.js';
import type { Excerpt, SourceFile, SourceLine } from './source-file.js';

/** After bare code, a sentence or a heading in the first column. */
const PROSE_BEGINS = /\n\n(?:[A-Z][a-z]+,? [a-z]+ |--- )[^\n]*$/;
/** A reply may well show the same code twice. */
const MAX_COPIES = 2;
/** A line in the form in which suspect lines are sent, and not in that of pytest's frames. */
const LISTED_LINE = /^(?:# |\/\/ )?(\S+):(\d+): (?!in ).*\n/gm;
/** An explanation may cite a few more lines than it was given. */
const MAX_OTHER_LINES = 3;

/** A file as it was when the check first failed, with a model's fix. */
export interface Candidate {
  file: SourceFile;
  after: Buffer;
}

/** The fix in the first of a reply's code blocks that changes a suspect. */
export function candidateIn(reply: string, suspects: readonly Excerpt[]): Candidate | undefined {
  return firstFix(codeBlocks(reply), suspects);
}

function firstFix(blocks: readonly string[], suspects: readonly Excerpt[]): Candidate | undefined {
  for (const block of blocks) {
    for (const file of new Set(suspects.map((one) => one.file))) {
      const old = new TextDecoder().decode(file.bytes).replaceAll('\r\n', '\n');
      const text = replaceByName(
        old,
        block,
        suspects.filter((one) => one.file === file),
      );
      if (text) return { file, after: new Source(file.bytes).rewritten(text) };
    }
  }
  return undefined;
}

interface Swap {
  place: Place;
  before: Buffer;
  after: Buffer;
}

/** Changes a file with the usual diff, approval and undo. It fails unless the file holds exactly `before`. */
export function swap(run: Run, files: FileContext, change: Swap, purpose?: Purpose): Promise<ResultEntry> {
  const prepare = () => prepareChange(files, { ...change, edit: '' });
  return run.call(
    { name: 'edit_file', description: '', parameters: {}, prepare },
    { path: change.place.path },
    purpose,
  );
}

/** Whether the text so far, which ends with this piece, is all that is needed of a reply. */
export type IsEnough = (text: string, piece: string) => boolean;

/** What follows the block that holds a fix would only say the same again. A reply that repeats a block is going in circles. */
export function holdsFix(suspects: readonly Excerpt[]): IsEnough {
  return (text, piece) => {
    const hasEnded = text.includes('```') ? piece.includes('`') : PROSE_BEGINS.test(text.slice(-60));
    const blocks = hasEnded ? codeBlocks(text) : [];
    const copies = blocks.filter((block) => block === blocks.at(-1)).length;
    return copies > MAX_COPIES || firstFix(blocks, suspects) !== undefined;
  };
}

/** It goes on with the list of suspect lines, with some that it was never sent. No fix comes of that. */
export function makesUpLines(text: string, sent: readonly SourceLine[]): boolean {
  const others = [...text.matchAll(LISTED_LINE)].filter(([, path, line]) => {
    const inFile = sent.filter(({ file }) => file.place.path === path);
    return inFile.length > 0 && !inFile.some(({ index }) => index + 1 === Number(line));
  });
  return others.length > MAX_OTHER_LINES;
}

export async function* endedEarly(chunks: AsyncIterable<ReplyChunk>, isEnough: IsEnough): AsyncGenerator<ReplyChunk> {
  let [text, pieces] = ['', 0];
  for await (const chunk of chunks) {
    yield chunk;
    if (chunk.type !== 'text') continue;
    text += chunk.text;
    pieces++;
    if (isEnough(text, chunk.text)) return yield earlyEnd(pieces);
  }
}
