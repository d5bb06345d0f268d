import type { StructuredPatchHunk } from 'diff';
import { count, sharedEnds } from '../core/text.js';

const CONTEXT_LINES = 3;
const TIMEOUT_MS = 1000;
const LONG_LINE_CHARS = 2000;
const CONTEXT_CHARS = 100;
/** More than a model writes in one line, so only a `replace_all` across a huge line is ever cut. */
const CHANGED_CHARS = 30_000;

/** A unified diff of a file, and the lines that it adds and removes. `before` is absent for a new file. */
export async function diffOf(
  path: string,
  before: Buffer | undefined,
  after: Buffer,
): Promise<{ diff: string; added: number; removed: number }> {
  const { structuredPatch, formatPatch, FILE_HEADERS_ONLY } = await import('diff');
  const [oldLines, newLines] = [wholeLines(before), wholeLines(after)];
  // Comparing only the part that differs keeps a small edit of a large file quick.
  const [head = 0, tail = 0] = sharedEnds(oldLines, newLines).map((lines) => Math.max(0, lines - CONTEXT_LINES));
  const middle = (lines: string[]) => lines.slice(head, lines.length - tail);
  const [old, fresh] = [middle(oldLines), middle(newLines)];

  const names = [before ? `a/${path}` : '/dev/null', `b/${path}`] as const;
  const options = { context: CONTEXT_LINES, timeout: TIMEOUT_MS };
  const shortest = before && structuredPatch(...names, old.join(''), fresh.join(''), undefined, undefined, options);
  const hunks = (shortest?.hunks ?? [replacingAll(old, fresh)]).map((hunk) => ({
    ...hunk,
    lines: abridged(hunk.lines),
    oldStart: hunk.oldStart + head,
    newStart: hunk.newStart + head,
  }));
  const starting = (sign: string) => hunks.flatMap((hunk) => hunk.lines).filter((line) => line[0] === sign).length;
  const diff = formatPatch({ ...structuredPatch(...names, '', ''), hunks }, FILE_HEADERS_ONLY);
  return { diff, added: starting('+'), removed: starting('-') };
}

const wholeLines = (bytes?: Buffer): string[] => bytes?.toString().match(/[^\n]*\n|[^\n]+/g) ?? [];

/** For a new file, and for two texts so unlike that the shortest diff would take too long to find. */
function replacingAll(old: string[], fresh: string[]): StructuredPatchHunk {
  const signed = (sign: string, lines: string[]) => lines.map((line) => sign + line.replace(/\n$/, ''));
  const lines = [...signed('-', old), ...signed('+', fresh)];
  return { oldStart: 1, oldLines: old.length, newStart: 1, newLines: fresh.length, lines };
}

/** Leaves out of long lines what has not changed. The diff is stored with the session, and a line can be megabytes. */
function abridged(lines: string[]): string[] {
  const long = (sign: string) =>
    lines.flatMap((line, i) => (line[0] === sign && line.length > LONG_LINE_CHARS ? [i] : []));
  const [removed, added] = [long('-'), long('+')];
  const shown = [...lines];
  for (const index of [...long(' '), ...removed]) shown[index] = shortened(lines[index] ?? '', Infinity, 0);
  for (const [pair, index] of added.entries()) {
    const oldIndex = removed[pair];
    if (oldIndex === undefined) break;
    const [head, tail] = sharedEnds(lines[oldIndex]?.slice(1) ?? '', lines[index]?.slice(1) ?? '');
    for (const at of [oldIndex, index]) shown[at] = shortened(lines[at] ?? '', head, tail);
  }
  return shown;
}

/** `head` and `tail` are the characters at its ends that need not be shown in full. */
function shortened(line: string, head: number, tail: number): string {
  const cut = (text: string, keep: number) =>
    text.length <= 3 * keep
      ? text
      : `${text.slice(0, keep)}[… ${count(text.length - 2 * keep, 'character')} …]${text.slice(-keep)}`;
  const [start, end] = [Math.min(head + 1, line.length), line.length - tail];
  return (
    cut(line.slice(0, start), CONTEXT_CHARS) +
    cut(line.slice(start, end), CHANGED_CHARS) +
    cut(line.slice(end), CONTEXT_CHARS)
  ).toWellFormed();
}
