import { count, formatDuration, formatMemory, formatWindow } from '../../core/text.js';
import type { Estimate } from '../statistics.js';
import type { Conditions } from '../store.js';
import type { Difference, Report, Score, Standing } from './summary.js';

/** A report's content, before it is laid out for a terminal or as Markdown. */
export type ReportBlock =
  | { kind: 'table'; rows: string[][] }
  | { kind: 'chart'; bars: { label: string; rate: Estimate }[] }
  | { kind: 'list'; items: string[] };

const PARTS = { all: 'all tasks', open: 'open tasks', held_out: 'held-out tasks' } as const;
type Part = keyof typeof PARTS;

const NONE = '-';
const whole = (value: number): string => Math.round(value).toLocaleString('en-US');
const signed = (share: number): string => `${Math.round(share * 100) > 0 ? '+' : ''}${Math.round(share * 100)}`;
const shown = <T>(value: T | undefined, format: (value: T) => string) => (value === undefined ? NONE : format(value));

export function reportBlocks(report: Report): ReportBlock[] {
  const { contenders } = report;
  const has = (part: Part) => contenders.some((one) => one.score[part]);
  const parts = (has('open') && has('held_out') ? Object.keys(PARTS) : [has('open') ? 'all' : 'held_out']) as Part[];
  const bars = contenders.flatMap(({ name, score }) => (score.all ? [{ label: name, rate: score.all.rate }] : []));
  const table = (corner: string, rows: ReportRow[]): ReportBlock => ({
    kind: 'table',
    rows: [[corner, (one) => one.name] as ReportRow, ...rows].map(([label, cell]) => [label, ...contenders.map(cell)]),
  });
  const notes: ReportBlock = { kind: 'list', items: [...comparisons(contenders, parts), ...remarks(report)] };
  if (contenders.length === 0) return [notes];
  return [table('Task', taskRows(contenders)), table('', figureRows(parts)), { kind: 'chart', bars }, notes];
}

type ReportRow = [label: string, cell: (standing: Standing) => string];

function taskRows(contenders: Standing[]): ReportRow[] {
  const heldOut = new Map(contenders.flatMap((one) => one.attempts).map((one) => [one.task, one.held_out]));
  return [...heldOut].map(([task, held]) => [
    held ? `${task} (held out)` : task,
    ({ tasks }) => (Object.hasOwn(tasks, task) ? `${tasks[task]?.solved}/${tasks[task]?.attempts}` : NONE),
  ]);
}

function figureRows(parts: Part[]): ReportRow[] {
  const tokens = (one: Standing, value?: number) => shown(value, (n) => (one.tokens_estimated ? '~' : '') + whole(n));
  return [
    ...parts.map((part): ReportRow => [`Solved, ${PARTS[part]}`, (one) => shown(one.score[part], scoreText)]),
    ['Solved an hour', (one) => shown(one.solved_per_hour, whole)],
    ['Time per attempt', (one) => formatDuration(one.elapsed_ms / one.attempts.length)],
    ['Steps per attempt', (one) => (one.steps / one.attempts.length).toFixed(1)],
    ['Tokens in', (one) => tokens(one, one.input_tokens)],
    ['Tokens out', (one) => tokens(one, one.output_tokens)],
    ['Tokens per solved', (one) => tokens(one, one.tokens_per_solved)],
    ['Reading, tokens/s', (one) => shown(one.read_tokens_per_second, whole)],
    ['Writing, tokens/s', (one) => shown(one.write_tokens_per_second, (speed) => speed.toFixed(1))],
    ['Tool errors', (one) => shown(one.tool_errors, whole)],
    ['Repairs', (one) => shown(one.mended, whole)],
    ['Model memory', (one) => shown(one.memory_bytes, formatMemory)],
  ];
}

function scoreText({ solved, attempts, rate }: Score): string {
  return `${solved}/${attempts}, ${whole(rate.value * 100)}% (${whole(rate.low * 100)}-${whole(rate.high * 100)})`;
}

function comparisons([first, ...others]: Standing[], parts: Part[]): string[] {
  return others.flatMap(({ name, difference }) => {
    const pair = `${name} against ${first?.name}`;
    if (!difference?.all) return [`${pair}: no task in common.`];
    return parts.flatMap((part) => (difference[part] ? [`${pair}, ${PARTS[part]}: ${verdict(difference[part])}`] : []));
  });
}

function verdict({ value, low, high, tasks, within_noise }: Difference): string {
  const word = within_noise ? 'within noise' : value > 0 ? 'better' : 'worse';
  return `${signed(value)} points (${signed(low)} to ${signed(high)}) on ${count(tasks, 'task')}, ${word}.`;
}

function remarks({ contenders, skipped, runs }: Report): string[] {
  const settings = new Set(contenders.map((one) => conditionsText(one.conditions)));
  const settingLines =
    settings.size > 1
      ? contenders.map((one) => `Conditions differ. ${one.name}: ${conditionsText(one.conditions)}`)
      : [...settings].map((text) => `Conditions: ${text}`);
  return [
    ...(contenders.length > 0 ? ['Ranges are 95% intervals.'] : []),
    ...(contenders.some((one) => one.tokens_estimated) ? ['~ includes estimates, for replies with no counts.'] : []),
    ...settingLines,
    ...(Object.keys(skipped).length > 0 ? [`Skipped ${count(Object.keys(skipped).length, 'task')}.`] : []),
    ...Object.entries(skipped).map(([task, reason]) => `Skipped ${task}: ${reason}`),
    ...runs.filter((run) => !run.finished).map((run) => `The run ${run.name} is not finished.`),
  ];
}

function conditionsText({ window, temperature, top_p, seed, max_steps, timeout_s }: Conditions): string {
  const sampling = Object.entries({ temperature, top_p, seed }).filter(([, value]) => value !== undefined);
  const limits = `at most ${count(max_steps, 'step')} and ${timeout_s} s`;
  return `${[`window ${formatWindow(window)}`, ...sampling.map((pair) => pair.join(' ')), limits].join(', ')}.`;
}
