import type { StructuredPatchHunk } from 'diff';
import { sharedEnds } from './edit/source.js';

const CONTEXT_LINES = 3;
const TIMEOUT_MS = 1000;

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
