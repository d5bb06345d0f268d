import type { Activity } from '../../core/events.js';
import { count, formatDuration, oneLine } from '../../core/text.js';
import type { Transcript } from '../state/transcript.js';
import { clip, safe } from './lines.js';
import { DOT, GUTTER, style } from './style.js';

export const SPINNER_MS = 125;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const OUTPUT_LINES = 5;
const BAR_CELLS = 10;
const SKIP_HINT_MS = 5000;

const seconds = (ms: number): string => (ms < 10_000 ? `${Math.floor(ms / 1000)}s` : formatDuration(ms));

/** Says what the user is waiting for and for how long, with the last lines of a running command. */
export function drawActivity(
  { activity, since, output }: Transcript,
  now: number,
  canStop: boolean,
  width: number,
): string[] {
  const spinner = style.cyan(SPINNER[Math.floor(now / SPINNER_MS) % SPINNER.length]);
  const expected = activity.kind === 'reading' ? (activity.expectedMs ?? 0) : 0;
  const estimate =
    expected >= Math.max(1000, now - since) ? ` of about ${seconds(Math.round(expected / 1000) * 1000)}` : '';
  const time = `${DOT}${seconds(now - since)}${estimate}`;
  const canSkip = ['running', 'thinking'].includes(activity.kind) && now - since > SKIP_HINT_MS;
  const tail =
    canStop && width >= 60
      ? `${time}${DOT}${canSkip ? `Ctrl+S to ${activity.kind === 'thinking' ? 'answer now' : 'skip'}` : 'Esc to interrupt'}`
      : time;
  const lines = safe(output)
    .split('\n')
    .filter((line) => line.trim());
  return [
    `${spinner} ${clip(describe(activity), width - GUTTER - tail.length)}${style.dim(tail)}`,
    ...lines.slice(-OUTPUT_LINES).map((line) => style.dim(clip(`  │ ${line.slice(0, 2 * width)}`, width))),
  ];
}

function describeReading({ tokens, done, lost }: Extract<Activity, { kind: 'reading' }>): string {
  const filled = done === undefined ? undefined : Math.round((BAR_CELLS * done) / Math.max(1, tokens));
  const bar = filled === undefined ? '' : ` ${'▰'.repeat(filled).padEnd(BAR_CELLS, '▱')}`;
  return `Reading ${count(tokens, 'token')}${bar}${lost ? ` (${lost})` : ''}`;
}

function describe(activity: Activity): string {
  switch (activity.kind) {
    case 'idle':
      return 'Working';
    case 'starting-server':
      return 'Starting the server';
    case 'loading-model':
      return 'Loading the model';
    case 'reading':
      return describeReading(activity);
    case 'thinking':
      return 'Thinking';
    case 'answering':
      return 'Answering';
    case 'writing-call':
      return 'Writing a tool call';
    case 'running':
      return `Running ${activity.tool === 'bash' ? '' : `${oneLine(activity.tool)} `}${oneLine(activity.subject, 200)}`;
    case 'compacting':
      return 'Compacting the conversation';
    case 'retrying':
      return `Retry ${activity.attempt} after ${formatDuration(activity.waitMs)}: ${oneLine(activity.reason, 200)}`;
  }
}
