import { indentOf } from '../../core/text.js';

const TAB_WIDTH = 4;

/** How a file indents. */
export interface Style {
  /** Absent where no line is indented. */
  tabs?: boolean;
  /** The columns of one level. */
  unit: number;
}

interface Lines {
  /** As the model wrote them. */
  old: string[];
  /** The file's lines that they match, one for one. */
  real: string[];
  /** What the model wants in their place. */
  fresh: string[];
}

// Not `trim` or `\s`: in text with one character for each byte, they would take a part of "à" for a space.

export function bare(line: string): string {
  let end = line.length;
  while (line[end - 1] === ' ' || line[end - 1] === '\t') end--;
  return line.slice(indentOf(line).length, end);
}

const widthOf = (line: string) => indentOf(line).replaceAll('\t', ' '.repeat(TAB_WIDTH)).length;
const withIndent = (indent: string, line: string) => (bare(line) ? indent + line.slice(indentOf(line).length) : '');

export function styleOf(lines: string[]): Style {
  const indented = lines.filter((line) => /^(\t| {2})/.test(line) && bare(line));
  const tabs = indented.length ? 2 * indented.filter((line) => line[0] === '\t').length > indented.length : undefined;
  return { tabs, unit: tabs ? TAB_WIDTH : (commonStep(lines, [4, 2, 3, 8]) ?? TAB_WIDTH) };
}

/** Which of these steps the indentation most often grows by. */
function commonStep(lines: string[], steps: number[]): number | undefined {
  const widths = lines.filter(bare).map(widthOf);
  const uses = steps.map((step) => widths.filter((width, i) => width - (widths[i - 1] ?? width) === step).length);
  return uses.some(Boolean) ? steps[uses.indexOf(Math.max(...uses))] : undefined;
}

/**
 * Indents the new lines as the file would. It looks for the one rule, a shift and a size of level, that turns
 * the model's indentation of the old lines into the real one. Where there is none, it gives nothing.
 */
export function reindent({ old, real, fresh }: Lines, style: Style): string[] | undefined {
  const pairs = old.flatMap((line, i) => (bare(line) ? [{ sent: line, real: real[i] ?? '' }] : []));
  if (pairs.every(({ sent, real }) => indentOf(sent) === indentOf(real))) return fresh;

  const [first, ...rest] = pairs;
  if (!first) return undefined;
  const tabs = first.real[0] === '\t' || (first.real[0] !== ' ' && (style.tabs ?? false));
  const realUnit = tabs ? TAB_WIDTH : style.unit;
  // Models often start the text at its first word, and indent the other lines in full.
  const samples = indentOf(first.sent) === '' && rest.length ? [pairs, rest] : [pairs];
  for (const unit of [commonStep(old, [4, 2]) ?? commonStep(fresh, [4, 2]) ?? realUnit, realUnit, 4, 2, 8]) {
    for (const sample of samples) {
      const { sent, real: anchor } = sample[0] ?? first;
      const columns = (line: string) => {
        const offset = widthOf(line) - widthOf(sent);
        const levels = Math.floor(offset / unit);
        return Math.max(0, widthOf(anchor) + levels * realUnit + (offset - levels * unit));
      };
      if (!sample.every((pair) => columns(pair.sent) === widthOf(pair.real))) continue;
      return fresh.map((line, i) => {
        if (sample === rest && i === 0 && !indentOf(line)) return withIndent(indentOf(first.real), line);
        const known = sample.find((pair) => indentOf(pair.sent) === indentOf(line));
        return withIndent(known ? indentOf(known.real) : indentTo(columns(line), tabs), line);
      });
    }
  }

  // An edit that moves no line can take each indentation from the file.
  const keepsShape = fresh.length === old.length && fresh.every((line, i) => indentOf(line) === indentOf(old[i] ?? ''));
  return keepsShape ? fresh.map((line, i) => withIndent(indentOf(real[i] ?? ''), line)) : undefined;
}

function indentTo(columns: number, tabs: boolean): string {
  return tabs ? '\t'.repeat(Math.floor(columns / TAB_WIDTH)) + ' '.repeat(columns % TAB_WIDTH) : ' '.repeat(columns);
}
