import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { stripControls } from '../../core/text.js';
import { expandTabs } from '../state/rows.js';
import { DOT, style } from './style.js';

/** Lines for the live area, none wider than the window, with the place of the terminal's cursor among them. */
export interface Frame {
  lines: string[];
  cursor?: { x: number; y: number };
}

export interface Size {
  width: number;
  height: number;
}

/** Wrapping by word is slow, and means little, in a line longer than this. */
const MAX_PROSE = 10_000;
const HIDDEN = /[^\P{Cc}\n\t]|[\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|[^\P{Zs} ]/gu;

/** Outside text, made fit to show. */
export const safe = (text: string): string => expandTabs(stripControls(text));

/** Outside text for an approval, where nothing may be left out: what a terminal would hide or obey is spelled out. */
export function reveal(text: string): string {
  const spell = (char: string): string => `<U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`;
  return expandTabs(text.replace(HIDDEN, spell));
}

export const clip = (line: string, width: number): string => cliTruncate(line, Math.max(width, 1));

export const pad = (text: string, width: number): string => text + ' '.repeat(Math.max(0, width - stringWidth(text)));

/** Wraps styled text at its spaces. A line that fits is left as it is. */
export function wrap(text: string, width: number): string[] {
  return text.split('\n').flatMap((line) => {
    if (line.length > MAX_PROSE) return chop(stripControls(line), width);
    return stringWidth(line) <= width ? [line] : wrapAnsi(line, Math.max(width, 1), { hard: true }).split('\n');
  });
}

/** Breaks a styled line at the edge, keeping every space. */
export function fold(line: string, width: number): string[] {
  if (line.length > MAX_PROSE || !line.includes('\x1b')) return chop(stripControls(line), width);
  if (stringWidth(line) <= width) return [line];
  return wrapAnsi(line, Math.max(width, 1), { hard: true, wordWrap: false, trim: false }).split('\n');
}

function chop(line: string, width: number): string[] {
  const rows: string[] = [];
  let [row, used] = ['', 0];
  for (const char of line) {
    // Alone, the selector that widens an emoji has no width.
    const columns = char <= '~' || char === '\ufe0f' ? 1 : stringWidth(char);
    if (used + columns > width && row) {
      rows.push(row);
      [row, used] = ['', 0];
    }
    row += char;
    used += columns;
  }
  return [...rows, row];
}

/** Puts a marker before the first line, and indents the others to match. */
export function hang(marker: string, lines: string[]): string[] {
  const indent = ' '.repeat(stringWidth(marker));
  return lines.map((line, index) => (index === 0 ? marker : indent) + line);
}

/** Joins parts with dots, on as few lines as hold them. */
export function flow(parts: (string | false | undefined)[], width: number): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    if (!part) continue;
    const joined = `${lines.at(-1)}${style.dim(DOT)}${part}`;
    if (lines.length > 0 && stringWidth(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(...wrap(part, width));
  }
  return lines;
}

/** The first index of a window of `size` that keeps `index` in view. */
export function windowStart(index: number, size: number, total: number): number {
  return Math.max(0, Math.min(index - Math.floor(size / 2), total - size));
}

export function stack(...parts: (Frame | string[])[]): Frame {
  const frame: Frame = { lines: [] };
  for (const part of parts) {
    const { lines, cursor }: Frame = Array.isArray(part) ? { lines: part } : part;
    if (cursor) frame.cursor = { x: cursor.x, y: frame.lines.length + cursor.y };
    frame.lines.push(...lines);
  }
  return frame;
}
