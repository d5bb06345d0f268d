const PREFIX = /^ *(\d+)(?: ?\||:(?: |$)?|\t|→)/;

/** The lines of a file as the model sees them: with no byte-order mark and no line ends. */
export function linesOf(bytes: Uint8Array): string[] {
  const lines = new TextDecoder().decode(bytes).split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** A bar, because a space or a tab after the number would pass for indentation. */
export function numbered(line: string, number: number): string {
  return `${number}|${line}`;
}

/** Lines `first` to `last`, counted from 1, for a short quotation. */
export function excerpt(lines: string[], first: number, last: number): string {
  const from = Math.max(first, 1);
  return lines
    .slice(from - 1, Math.min(last, from + 24))
    .map((line, i) => numbered(line.length > 300 ? `${line.slice(0, 300).toWellFormed()}…` : line, from + i))
    .join('\n');
}

/** Whether every line starts with a line number, ours or another tool's, and the numbers never fall. */
export function isNumbered(text: string): boolean {
  const numbers = text.split('\n').flatMap((line) => (line.trim() ? [Number(PREFIX.exec(line)?.[1])] : []));
  return numbers.length > 0 && numbers.every((number, i) => number >= (numbers[i - 1] ?? 1));
}

export function withoutNumbers(text: string): string {
  return text
    .split('\n')
    .map((line) => line.replace(PREFIX, ''))
    .join('\n');
}
