import type { Effect } from '../../core/effect.js';
import { oneLine } from '../../core/text.js';
import type { Approval, Page } from '../state/approval.js';
import { matching, type Picker } from '../state/picker.js';
import { drawEditor, drawOptions } from './composer.js';
import { drawDiff } from './diff.js';
import { clip, type Frame, flow, fold, reveal, type Size, safe, stack, wrap } from './lines.js';
import { GUTTER, style } from './style.js';

const PICKER_ROWS = 12;
const REASON_ROWS = 3;
const BAR = '┃ ';

const keyHint = (key: string, meaning: string): string => `${style.bold.cyan(key)} ${meaning}`;

/** Until it is `armed` an approval takes no answer, and so offers none. */
export function drawApproval(approval: Approval, armed: boolean, size: Size): { frame: Frame; page: Page } {
  const { question, reason } = approval;
  const width = size.width - GUTTER;
  const head = [
    ...fold(reveal(titleOf(question.effect).replaceAll('\n', '\\n')), width).map((line) => style.bold(line)),
    ...wrap(reveal(question.reason), width).slice(0, REASON_ROWS),
  ];
  const choices = [
    keyHint('y', 'yes'),
    question.always && keyHint('a', `always ${style.dim(`(${oneLine(reveal(question.always), 200)})`)}`),
    question.canSave && keyHint('s', 'always, saved for this project'),
    keyHint('n', 'no'),
    keyHint('Tab', 'no, and say why'),
  ];
  const foot: Frame = reason
    ? drawEditor(reason, 'Tell the model why not', { width, height: 3 })
    : { lines: flow(choices, width).map((line) => (armed ? line : '')) };
  const body = bodyOf(question.effect, width);
  const room = size.height - head.length - foot.lines.length;
  const gap = room > 4 ? [''] : [];
  const page = { size: Math.max(1, room - gap.length - 1), total: body.length };
  const first = Math.max(0, Math.min(approval.scroll, page.total - page.size));
  const position = `lines ${first + 1}-${first + page.size} of ${page.total}, ↑↓ to scroll`;
  const scrolls = page.total > page.size ? style.yellow(clip(position, width)) : '';
  return { frame: barred(stack(head, gap, body.slice(first, first + page.size), [scrolls], foot), style.yellow), page };
}

export function drawPicker(picker: Picker, size: Size): Frame {
  const width = size.width - GUTTER;
  const choices = matching(picker);
  const title = wrap(safe(picker.title), width).map((line) => style.bold(line));
  const keys = [keyHint('↑↓', 'move'), keyHint('Enter', 'choose'), keyHint('Esc', 'back')];
  const foot = flow([picker.filter ? `Filter: ${picker.filter}` : undefined, ...keys], width);
  const height = Math.max(1, Math.min(PICKER_ROWS, size.height - title.length - foot.length - 2));
  const rows = choices.length > 0 ? drawOptions(choices, picker.selected, { width, height }) : ['  Nothing matches.'];
  return barred({ lines: [...title, '', ...rows, '', ...foot] }, style.cyan);
}

function barred({ lines, cursor }: Frame, paint: (text: string) => string): Frame {
  return { lines: lines.map((line) => paint(BAR) + line), cursor: cursor && { ...cursor, x: cursor.x + GUTTER } };
}

function titleOf(effect: Effect): string {
  switch (effect.kind) {
    case 'read':
      return 'Read this file?';
    case 'write':
      return `${effect.creates ? 'Create' : 'Edit'} ${effect.path}?`;
    case 'shell':
      return 'Run this command?';
    case 'web':
      return `Connect to ${effect.host}?`;
    case 'mcp':
      return `Call ${effect.tool} on ${effect.server}?`;
  }
}

// A long diff is drawn once, not at each scroll.
const bodies = new WeakMap<Effect, { width: number; lines: string[] }>();

function bodyOf(effect: Effect, width: number): string[] {
  const drawn = bodies.get(effect);
  if (drawn?.width === width) return drawn.lines;
  const lines =
    effect.kind === 'write'
      ? drawDiff(effect.diff, width, { names: false })
      : reveal(textOf(effect))
          .split('\n')
          .flatMap((line) => drawExactly(line, width));
  bodies.set(effect, { width, lines });
  return lines;
}

/** A mark tells a folded line from a new one, which in a command means something else. */
function drawExactly(line: string, width: number): string[] {
  return fold(line, width - GUTTER).map((row, index) => style.dim(index > 0 ? '↪ ' : '  ') + row);
}

function textOf(effect: Exclude<Effect, { kind: 'write' }>): string {
  switch (effect.kind) {
    case 'read':
      return effect.realPath ?? '';
    case 'shell':
      return effect.command;
    case 'web':
      return effect.target;
    case 'mcp':
      return JSON.stringify(effect.arguments, null, 2);
  }
}
