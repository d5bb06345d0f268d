import { diffWordsWithSpace, parsePatch, type StructuredPatch, type StructuredPatchHunk } from 'diff';
import { attempt } from '../../core/errors.js';
import { fold, reveal } from './lines.js';
import { style } from './style.js';

interface DiffLine {
  sign: string;
  number?: number;
  text: string;
}

const MAX_MARKED_CHARS = 400;
const MAX_MARKED_LINES = 2000;
/** Git's lines about a file that no hunk would show. */
const FILE_NOTE = /^(?:Binary files |(?:old|new) mode |rename (?:from|to) |(?:new|deleted) file mode )/;

/** Draws a unified diff with line numbers and its changed words marked. Long lines fold, so that all of it shows. */
export function drawDiff(diff: string, width: number, { names = true, context = true } = {}): string[] {
  const plain = (text: string): string[] => text.split('\n').flatMap((line) => fold(reveal(line), width));
  return diff
    .split(/^(?=diff --git )/m)
    .flatMap((section) => {
      // A diff that was cut short is shown as text.
      const files = (attempt(() => parsePatch(section)) ?? []).filter(({ hunks }) => hunks.length > 0);
      if (files.length === 0) return ['', ...plain(section.trimEnd())];
      const notes = section.split('\n', 6).filter((line) => FILE_NOTE.test(line) && !line.endsWith('file mode 100644'));
      return files.flatMap((file) => [
        '',
        ...(names ? [...plain(nameOf(file)).map((line) => style.bold(line)), ...notes.flatMap(plain)] : []),
        ...drawHunks(file.hunks, width, context),
      ]);
    })
    .slice(1);
}

function nameOf({ oldFileName = '', newFileName = '' }: StructuredPatch): string {
  if (oldFileName === newFileName) return newFileName;
  return (newFileName === '/dev/null' ? oldFileName : newFileName).replace(/^[ab]\//, '');
}

function drawHunks(hunks: StructuredPatchHunk[], width: number, context: boolean): string[] {
  const lines: DiffLine[] = hunks.flatMap((hunk, index) => [
    ...(index > 0 ? [{ sign: ' ', text: '⋮' }] : []),
    ...numbered(hunk),
  ]);
  // Where every line ends in CRLF, that is the file's habit and no part of the change.
  const crlf = lines.every(
    ({ text, number }, index) => !number || text.endsWith('\r') || lines[index + 1]?.sign === '\\',
  );
  for (const line of lines) line.text = reveal(crlf ? line.text.replace(/\r$/, '') : line.text);
  if (lines.length <= MAX_MARKED_LINES) markWords(lines);
  const digits = String(lines.reduce((most, { number = 0 }) => Math.max(most, number), 0)).length;
  return lines
    .filter(({ sign }) => context || '+-'.includes(sign))
    .flatMap(({ sign, number, text }) => {
      const paint = sign === '+' ? style.green : sign === '-' ? style.red : style.dim;
      return fold(text, width - digits - 3).map((row, index) => {
        const gutter = String(index === 0 ? (number ?? '') : '').padStart(digits);
        return `${style.dim(gutter)} ${paint(`${sign} ${row}`)}`;
      });
    });
}

function numbered({ oldStart, newStart, lines }: StructuredPatchHunk): DiffLine[] {
  let [before, after] = [oldStart, newStart];
  return lines.map((line) => {
    const [sign, text] = [line[0] ?? ' ', line.slice(1)];
    if (sign === '\\') return { sign, text: text.trim() };
    if (sign === '-') return { sign, text, number: before++ };
    if (sign === ' ') before++;
    return { sign, text, number: after++ };
  });
}

/** Pairs each run of removed lines with the added lines after it. */
function markWords(lines: DiffLine[]): void {
  let removed: DiffLine[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.sign === ' ' || (line.sign === '-' && lines[index - 1]?.sign !== '-')) removed = [];
    if (line.sign === '-') removed.push(line);
    const old = line.sign === '+' ? removed.shift() : undefined;
    if (old && old.text.length + line.text.length <= 2 * MAX_MARKED_CHARS) markPair(old, line);
  }
}

function markPair(old: DiffLine, fresh: DiffLine): void {
  const parts = diffWordsWithSpace(old.text, fresh.text);
  const kept = parts.reduce((sum, part) => sum + (part.added || part.removed ? 0 : part.value.trim().length), 0);
  // Lines with little in common read better unmarked.
  if (kept < Math.min(old.text.trim().length, fresh.text.trim().length) / 3) return;
  const side = (own: 'added' | 'removed', other: 'added' | 'removed'): string =>
    parts.map((part) => (part[other] ? '' : part[own] ? style.inverse(part.value) : part.value)).join('');
  old.text = side('removed', 'added');
  fresh.text = side('added', 'removed');
}
