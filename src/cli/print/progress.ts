import type { Entry, Outcome } from '../../core/entry.js';
import type { Activity, AgentEvent, Emit } from '../../core/events.js';
import { describeTests, hasFailed } from '../../core/results.js';
import { count, formatDuration, oneLine, stripControls } from '../../core/text.js';

/** Tells of a request's progress in plain lines, fit for a log file. */
export function progressLines(write: (text: string) => void, showThinking: boolean): Emit {
  return (event) => {
    const thinking = showThinking && event.type === 'entry' && event.entry.type === 'reply' && event.entry.thinking;
    for (const text of [thinking, describe(event)]) if (text) write(`${stripControls(text)}\n`);
  };
}

function describe(event: AgentEvent): string | undefined {
  if (event.type === 'notice') return event.level === 'warning' ? `Warning: ${event.text}` : event.text;
  if (event.type === 'activity') return describeActivity(event.activity);
  return event.type === 'entry' ? describeEntry(event.entry) : undefined;
}

function describeActivity(activity: Activity): string | undefined {
  if (activity.kind === 'starting-server') return 'Starting the server…';
  if (activity.kind === 'loading-model') return 'Loading the model…';
  if (activity.kind === 'reading' && activity.lost && activity.done === undefined)
    return `Reading ${count(activity.tokens, 'token')} again: ${activity.lost}.`;
  if (activity.kind === 'retrying') return `${activity.reason} Trying again in ${formatDuration(activity.waitMs)}.`;
  return undefined;
}

function describeEntry(entry: Entry): string | undefined {
  switch (entry.type) {
    case 'reply':
      return entry.calls.length ? entry.text : undefined;
    case 'result':
      return `${entry.outcome === 'ok' && !hasFailed(entry) ? '•' : '✗'} ${oneLine(`${entry.name} ${entry.subject}`)}: ${oneLine(entry.summary, 300)}`;
    case 'compaction':
      return `Made room: from ${count(entry.tokensBefore, 'token')} to ${count(entry.tokensAfter, 'token')}.`;
    case 'stop':
      return entry.steps ? closingLine(entry) : undefined;
    default:
      return undefined;
  }
}

function closingLine(outcome: Outcome): string {
  const { status, elapsedMs, steps, usage, filesChanged, commands } = outcome;
  const last = commands.at(-1);
  return [
    `${status} in ${formatDuration(elapsedMs)}`,
    count(steps, 'step'),
    `${count(usage.outputTokens, 'token')} written`,
    filesChanged.length ? `changed ${oneLine(filesChanged.join(', '), 300)}` : 'no file changed',
    last && `${count(commands.length, 'command')}, the last with exit status ${last.exitCode ?? 'none'}`,
    describeTests(outcome),
  ]
    .filter(Boolean)
    .join(' · ');
}
