import stringWidth from 'string-width';

/** One row of the draft on the screen. `start` is its offset in the draft. */
export interface Row {
  start: number;
  text: string;
}

let segmenter: Intl.Segmenter | undefined;

export function graphemes(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text);
}

export const expandTabs = (text: string): string => text.replaceAll('\t', '    ');

export const widthOf = (text: string): number => stringWidth(expandTabs(text));

/** Wraps at spaces where it can, and keeps every character, so that each offset has its place on a row. */
export function toRows(text: string, width: number): Row[] {
  const rows: Row[] = [];
  let offset = 0;
  for (const line of text.split('\n')) {
    let [start, used] = [0, 0];
    for (const { segment, index } of line ? graphemes(line) : []) {
      used += widthOf(segment);
      while (used > width && index > start) {
        const end = start + (line.slice(start, index).lastIndexOf(' ') + 1 || index - start);
        rows.push({ start: offset + start, text: line.slice(start, end) });
        start = end;
        used = widthOf(line.slice(start, index) + segment);
      }
    }
    rows.push({ start: offset + start, text: line.slice(start) });
    offset += line.length + 1;
  }
  return rows;
}

export function locate(rows: Row[], offset: number): { x: number; y: number } {
  const y = rows.findLastIndex((row) => row.start <= offset);
  const { start, text } = rows[y] as Row;
  return { x: widthOf(text.slice(0, offset - start)), y };
}

/** The offset of the character that covers column `x`. */
export function offsetAt(row: Row, x: number): number {
  let used = 0;
  for (const { segment, index } of graphemes(row.text)) {
    used += widthOf(segment);
    if (used > x) return row.start + index;
  }
  return row.start + row.text.length;
}
