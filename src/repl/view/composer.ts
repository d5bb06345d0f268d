import stringWidth from 'string-width';
import { oneLine } from '../../core/text.js';
import type { Composer } from '../state/composer.js';
import type { Editor } from '../state/editor.js';
import { expandTabs, locate, toRows } from '../state/rows.js';
import { clip, type Frame, hang, pad, type Size, stack, windowStart } from './lines.js';
import { GUTTER, POINTER, style } from './style.js';

const MENU_ROWS = 6;

/** The columns that a draft wraps at, which leave one for the cursor after a full row. */
export const draftWidth = (width: number): number => Math.max(2, width - GUTTER - 1);

export function drawEditor({ text, cursor }: Editor, placeholder: string, { width, height }: Size): Frame {
  const rows = toRows(text, draftWidth(width));
  const { x, y } = locate(rows, cursor);
  const first = windowStart(y, height, rows.length);
  const lines = text
    ? rows.slice(first, first + height).map((row) => expandTabs(row.text))
    : [style.dim(clip(placeholder, width - GUTTER))];
  const marker = first > 0 ? style.dim('↑ ') : style.bold.cyan(POINTER);
  return { lines: hang(marker, lines), cursor: { x: GUTTER + x, y: y - first } };
}

/** The draft, and under it the menu, the search or else the footer. */
export function drawComposer(composer: Composer, placeholder: string, footer: string[], size: Size): Frame {
  const { editor, menu, search } = composer;
  let below = footer;
  if (search) below = [style.dim(search.failed ? 'No match for: ' : 'Search history: ') + oneLine(search.query)];
  if (menu) {
    const options = menu.items.map(({ text, hint, detail }) => ({ label: hint ? `${text} ${hint}` : text, detail }));
    below = drawOptions(options, menu.selected, { ...size, height: Math.max(1, Math.min(MENU_ROWS, size.height - 3)) });
  }
  const height = Math.max(1, size.height - below.length - 1);
  return stack(drawEditor(editor, placeholder, { ...size, height }), [
    '',
    ...below.map((line) => clip(line, size.width)),
  ]);
}

export function drawOptions(options: { label: string; detail?: string }[], selected: number, size: Size): string[] {
  const first = windowStart(selected, size.height, options.length);
  const shown = options.slice(first, first + size.height);
  const widest = options.reduce((most, { label }) => Math.max(most, stringWidth(oneLine(label))), 0);
  const column = Math.min(widest, Math.floor(size.width * 0.6));
  return shown.map(({ label, detail }, index) => {
    const name = detail ? pad(clip(oneLine(label), column), column) : oneLine(label, size.width);
    const more = index === shown.length - 1 && first + shown.length < options.length;
    const head = first + index === selected ? style.bold.cyan(`▸ ${name}`) : style.dim(more ? '↓ ' : '  ') + name;
    return clip(detail ? `${head}  ${style.dim(oneLine(detail, size.width))}` : head, size.width);
  });
}
