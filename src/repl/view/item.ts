import stringWidth from 'string-width';
import type { Outcome, ResultEntry, StopStatus } from '../../core/entry.js';
import { describeTests, hasFailed } from '../../core/results.js';
import { count, formatDuration, oneLine } from '../../core/text.js';
import type { Item } from '../state/transcript.js';
import { drawDiff } from './diff.js';
import { clip, flow, fold, hang, safe, wrap } from './lines.js';
import { DOT, GUTTER, POINTER, style } from './style.js';

/** It is passed in, because the highlighter loads after the first frame. */
export type DrawMarkdown = (markdown: string, width: number) => string[];

const MAX_INPUT_LINES = 12;
const MAX_NAMED_FILES = 5;
const DIFF_LINES = 8;
const MAX_DIFF_CHARS = 50_000;
const OUTPUT_LINES = 4;

const MARKS: Record<ResultEntry['outcome'], string> = {
  ok: style.green('✓'),
  failed: style.red('✗'),
  refused: style.yellow('⊘'),
  interrupted: style.yellow('⊘'),
};

const ENDINGS: Record<StopStatus, string> = {
  done: style.dim('Done in'),
  error: style.red('Failed after'),
  max_steps: style.yellow('Out of steps after'),
  stuck: style.yellow('Stuck after'),
  interrupted: style.yellow('Interrupted after'),
};

/** Whether a blank line parts an item from the one before it. */
export function standsApart(item: Item, previous: Item['kind'] | undefined): boolean {
  const isLogLine = (kind?: string): boolean => kind === 'result' || kind === 'notice';
  if ('continues' in item && item.continues && previous === item.kind) return false;
  if (item.kind === 'text' && previous === 'text') return false;
  return !(isLogLine(item.kind) && isLogLine(previous));
}

export function drawItem(item: Item, width: number, drawMarkdown: DrawMarkdown): string[] {
  switch (item.kind) {
    case 'banner': {
      const hints = ['/help for commands', 'Ctrl+J for a new line'].map((hint) => style.dim(hint));
      return flow([`${style.bold.cyan('lcode')} ${style.dim(item.version)}`, ...hints], width);
    }
    case 'input':
      return drawInput(item.text, item.attached ?? [], width);
    case 'answer':
      return drawMarkdown(item.text, width);
    case 'thinking':
      return wrap(safe(item.text).trim(), width - GUTTER).map((line) => style.dim(`┆ ${style.italic(line)}`));
    case 'result':
      return [
        drawResult(item.entry, width),
        ...(item.detailed ? drawDetail(item.entry, width - GUTTER).map((line) => ' '.repeat(GUTTER) + line) : []),
      ];
    case 'stop':
      return drawStop(item.entry, width);
    case 'notice': {
      const [mark, paint] = (
        { info: ['·', style.dim], warning: ['!', style.yellow], error: ['✗', style.red] } as const
      )[item.level];
      return hang(`${mark} `, wrap(safe(item.text), width - GUTTER)).map((line) => paint(line));
    }
    case 'divider':
      return wrap(style.dim(`── ${item.text} ──`), width);
    case 'text':
      return safe(item.text)
        .replace(/\n$/, '')
        .split('\n')
        .flatMap((line) => drawColumns(line, width));
    case 'diff':
      return drawDiff(item.text, width);
  }
}

function drawInput(text: string, attached: string[], width: number): string[] {
  const lines = safe(text)
    .split('\n')
    .flatMap((line) => drawColumns(line, width - GUTTER));
  const hidden = lines.length - MAX_INPUT_LINES;
  const notes = [hidden > 0 && `… ${count(hidden, 'more line')}`, ...attached.map((name) => `+ ${oneLine(name)}`)];
  return hang(style.bold.cyan(POINTER), [
    ...lines.slice(0, MAX_INPUT_LINES).map((line) => style.bold(line)),
    ...flow(
      notes.map((note) => note && style.dim(note)),
      width - GUTTER,
    ),
  ]);
}

/** Wraps a line of plain text under its last column, so that a listing stays one in a narrow window. */
function drawColumns(line: string, width: number): string[] {
  if (line.length > 1000) return fold(line, width);
  if (stringWidth(line) <= width) return [line];
  const [, head = '', rest = line] = /^(.* {2})(\S.*)$/.exec(line) ?? [];
  const room = width - stringWidth(head);
  if (room >= width / 2) return hang(head, wrap(rest, room));
  return [...fold(head.trimEnd(), width), ...hang('    ', wrap(rest, width - 4))];
}

function drawResult(entry: ResultEntry, width: number): string {
  const { name, subject, summary, outcome } = entry;
  const mark = MARKS[hasFailed(entry) ? 'failed' : outcome];
  const head = `${mark} ${oneLine(name, 40)} `;
  const [about, result] = [oneLine(subject, width), oneLine(summary, width)];
  // The outcome keeps its place beside a long subject.
  const room = width - stringWidth(head) - Math.min(stringWidth(DOT + result), Math.floor(width / 2));
  const parts = [about && style.cyan(clip(about, room)), result && style.dim(result)];
  return clip(head + parts.filter(Boolean).join(style.dim(DOT)), width);
}

/** The start of an edit's diff, or the end of a failed command's output. */
function drawDetail(entry: ResultEntry, width: number): string[] {
  if (entry.diff) {
    const lines =
      entry.diff.length > MAX_DIFF_CHARS ? [] : drawDiff(entry.diff, width, { names: false, context: false });
    const isWhole = lines.length > 0 && lines.length <= DIFF_LINES + 1;
    return isWhole ? lines : [...lines.slice(0, DIFF_LINES), style.dim(clip('… Ctrl+O shows all of it', width))];
  }
  if (entry.exitCode === undefined || !hasFailed(entry)) return [];
  const lines = safe(entry.text)
    .split('\n')
    .filter((line) => line.trim() && !line.startsWith(`[${entry.summary}`));
  return lines.slice(-OUTPUT_LINES).map((line) => style.dim(clip(`│ ${line.slice(0, 2 * width)}`, width)));
}

function drawStop(outcome: Outcome, width: number): string[] {
  const { status, reason, elapsedMs, usage, filesChanged, commands } = outcome;
  const names = filesChanged.slice(0, MAX_NAMED_FILES).map((path) => oneLine(path));
  const others = filesChanged.length - names.length;
  const failed = commands.filter(({ exitCode }) => exitCode !== 0).length;
  const facts = [
    usage.outputTokens > 0 && count(usage.outputTokens, 'token'),
    names.length > 0 ? `changed ${names.join(', ')}${others > 0 ? ` and ${others} more` : ''}` : 'no files changed',
    commands.length > 0 && `ran ${count(commands.length, 'command')}${failed > 0 ? ` (${failed} failed)` : ''}`,
    describeTests(outcome),
  ];
  const time = (status === 'done' ? style.dim : String)(formatDuration(elapsedMs));
  return [
    ...(reason && status !== 'interrupted' ? wrap(safe(reason), width) : []),
    ...flow([`${ENDINGS[status]} ${time}`, ...facts.map((fact) => fact && style.dim(fact))], width),
  ];
}
