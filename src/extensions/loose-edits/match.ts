import { indentOf, sharedEnds } from '../../core/text.js';
import { type Edit, exactMatches, indexesOf, type Matches } from '../../tools/edit/exact.js';
import { type Splice, toBytes } from '../../tools/edit/source.js';
import { isNumbered, withoutNumbers } from '../../tools/lines.js';
import { bare, reindent, styleOf } from './indent.js';

export interface LooseMatches extends Matches {
  /** What else the one match could mean, where the old text left out its indentation. */
  alternatives?: Splice[];
}

const REPLACEMENT_CHARACTER = toBytes('\uFFFD');
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '', '"': '"', "'": "'", '\\': '\\' };

/** Where an edit applies. The strictest reading that matches at all decides, and none goes by similarity. */
export function findMatches(text: string, edit: Edit): LooseMatches {
  for (const { ignored, ...reading } of readingsOf(edit)) {
    if (!reading.old) continue;
    const exact = exactMatches(text, reading);
    const skipped = skippedIndent(text, exact);
    // One line with too little indentation matches exactly, and would leave the lines added after it too shallow.
    const isTooShallow = skipped && indentOf(reading.old) && !/\n./.test(reading.old) && /\n./.test(reading.new);
    const loose = !exact.length || isTooShallow ? lineMatches(text, reading) : [];
    if (loose.length) return { splices: loose, ignored: ignored ?? 'whitespace' };
    if (exact.length) return { splices: exact, ignored, alternatives: skipped ? alternativesTo(exact, skipped) : [] };
  }
  return { splices: [] };
}

/** The edit as it was sent, and then with each copying mistake undone, in both of its texts alike. */
function* readingsOf(edit: Edit): Generator<Edit & { ignored?: string }> {
  yield edit;
  if (isNumbered(edit.old)) {
    yield { ...edit, old: withoutNumbers(edit.old), new: withoutNumbers(edit.new), ignored: 'line numbers' };
  }
  const old = unescaped(edit.old);
  // A new text with real line breaks, beside an old one that has them escaped, was not escaped.
  const isPlain = edit.new.includes('\n') && !edit.old.includes('\n') && old.includes('\n');
  if (old !== edit.old) yield { ...edit, old, new: isPlain ? edit.new : unescaped(edit.new), ignored: 'escapes' };
}

function unescaped(text: string): string {
  return text.replace(/\\(.)/g, (sequence, letter: string) => ESCAPES[letter] ?? sequence);
}

/** The indentation that stands between the start of its line and a lone match. */
function skippedIndent(text: string, [match, other]: Splice[]): string {
  const before = match && !other ? text.slice(text.lastIndexOf('\n', match.start) + 1, match.start) : '';
  return bare(before) ? '' : before;
}

/** The new text may bring that indentation itself, or lack it on every line. */
function alternativesTo(matches: Splice[], indent: string): Splice[] {
  return matches.flatMap((match) => [
    ...(match.text.startsWith(indent) ? [{ ...match, start: match.start - indent.length }] : []),
    ...(/\n./.test(match.text) ? [{ ...match, text: match.text.replace(/\n(?=.)/g, `\n${indent}`) }] : []),
  ]);
}

/** Matches whole lines whatever their indentation and trailing space, and fits the new lines to the file's style. */
function lineMatches(text: string, edit: Edit): Splice[] {
  const [old, fresh] = withoutBlankEnds(edit.old.split('\n'), edit.new ? edit.new.split('\n') : []);
  if (!old.length) return [];
  const lines = text.split('\n');
  const firstLines = findLines(edit.old.includes(REPLACEMENT_CHARACTER) ? lines.map(asShown) : lines, old);
  if (!firstLines.length) return [];
  const style = styleOf(lines);
  const [head, tail] = sharedEnds(old, fresh);
  const splices: Splice[] = [];
  let [line, start] = [0, 0];
  for (const first of firstLines) {
    for (; line < first; line++) start += (lines[line]?.length ?? 0) + 1;
    const real = lines.slice(first, first + old.length);
    const fitted = reindent({ old, real, fresh }, style);
    // Even a match that cannot be fitted makes the others ambiguous.
    if (!fitted) return [];
    // The lines that the edit only repeats stay as they are, trailing space and all.
    const result = [
      ...real.slice(0, head),
      ...fitted.slice(head, fresh.length - tail),
      ...real.slice(real.length - tail),
    ];
    const end = start + real.join('\n').length;
    splices.push({ start, end: result.length ? end : Math.min(end + 1, text.length), text: result.join('\n') });
  }
  return splices;
}

/** A line as the model saw it, with U+FFFD for each byte that is not UTF-8. */
const asShown = (line: string) => toBytes(Buffer.from(line, 'latin1').toString());

/** The indexes at which `wanted` starts in `lines`, space at the ends of each line aside. */
function findLines(lines: string[], wanted: string[]): number[] {
  const join = (some: string[]) => `\n${some.map(bare).join('\n')}\n`;
  const haystack = join(lines);
  let [line, at] = [0, 0];
  return indexesOf(haystack, join(wanted), 1).map((index) => {
    for (; at < index; line++) at = haystack.indexOf('\n', at + 1);
    return line;
  });
}

/** Drops the blank lines around the old text, and as many around the new. */
function withoutBlankEnds(old: string[], fresh: string[]): [string[], string[]] {
  const blanksAround = (lines: string[]): [number, number] => {
    const first = lines.findIndex(bare);
    return first < 0 ? [0, lines.length] : [first, lines.length - 1 - lines.findLastIndex(bare)];
  };
  const [lead, trail] = blanksAround(old);
  const [freshLead, freshTrail] = blanksAround(fresh);
  return [
    old.slice(lead, old.length - trail),
    fresh.slice(Math.min(lead, freshLead), fresh.length - Math.min(trail, freshTrail)),
  ];
}
