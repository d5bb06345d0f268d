import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

const WIDTH = 80;

/** Prints a paragraph within 80 columns. With a label, the text hangs beside it. */
export function say(text = '', label = '', indent = label.length): void {
  const lines = wrapAnsi(text, WIDTH - indent).split('\n');
  process.stdout.write(`${label}${lines.join(`\n${' '.repeat(indent)}`)}\n`);
}

/** Lines up the cells of a table. */
export function columns(rows: string[][]): string[] {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => stringWidth(row[column] ?? '')))) ?? [];
  const padded = (cell: string, column: number) => cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
  return rows.map((row) => row.map(padded).join('  ').trimEnd());
}
