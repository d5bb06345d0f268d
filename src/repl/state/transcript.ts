import { type Entry, entriesInForce, type ResultEntry, type StopEntry } from '../../core/entry.js';
import type { Activity, AgentEvent } from '../../core/events.js';
import { count } from '../../core/text.js';
import { type Block, growBlock, NO_BLOCK } from './blocks.js';

/** Something finished, which is printed once and never drawn again. */
export type Item =
  | { kind: 'banner'; version: string }
  | { kind: 'input'; text: string; attached?: string[] }
  | ({ kind: 'answer' } & Block)
  | ({ kind: 'thinking' } & Block)
  | { kind: 'result'; entry: ResultEntry; detailed?: boolean }
  | { kind: 'stop'; entry: StopEntry }
  | { kind: 'notice'; level: 'info' | 'warning' | 'error'; text: string }
  | { kind: 'divider' | 'text' | 'diff'; text: string };

/** What is still moving. It holds nothing of the past, so its cost does not grow with the session. */
export interface Transcript {
  activity: Activity;
  /** When the activity began. */
  since: number;
  answer: Block;
  thinking: Block;
  /** How much of the reply in hand has been seen: nothing, only in the live area, or in the scrollback. */
  streamed: 'nothing' | 'live' | 'printed';
  /** The end of the running call's output. */
  output: string;
  lastResult?: ResultEntry;
  isInRequest?: boolean;
  showThinking: boolean;
}

interface TranscriptUpdate {
  transcript: Transcript;
  items: Item[];
}

const OUTPUT_CHARS = 4000;
const REPLAYED = { requests: 3, entries: 60 };
const AT_REST = { answer: NO_BLOCK, thinking: NO_BLOCK, streamed: 'nothing', output: '' } as const;

export function newTranscript(showThinking: boolean): Transcript {
  return { ...AT_REST, activity: { kind: 'idle' }, since: 0, showThinking };
}

export function advance(transcript: Transcript, event: AgentEvent, now: number): TranscriptUpdate {
  const step = (change: Partial<Transcript>, items: Item[] = []): TranscriptUpdate => ({
    transcript: { ...transcript, ...change },
    items,
  });
  switch (event.type) {
    case 'text': {
      const { finished, open } = growBlock(transcript.answer, event.text);
      const streamed = finished.length > 0 || transcript.streamed === 'printed' ? 'printed' : 'live';
      const items = [
        ...itemOf('thinking', transcript.thinking),
        ...finished.flatMap((block) => itemOf('answer', block)),
      ];
      return step({ answer: open, thinking: NO_BLOCK, streamed }, items);
    }
    case 'thinking': {
      if (!transcript.showThinking) return step({});
      const { finished, open } = growBlock(transcript.thinking, event.text);
      return step(
        { thinking: open },
        finished.flatMap((block) => itemOf('thinking', block)),
      );
    }
    case 'discard':
      return step(AT_REST, transcript.streamed === 'printed' ? [info('The reply above was dropped.')] : []);
    case 'output':
      return step({ output: (transcript.output + event.text).slice(-OUTPUT_CHARS) });
    case 'activity': {
      const { activity } = event;
      const isProgress = activity.kind === 'reading' && activity.done !== undefined;
      return step({ activity, since: isProgress ? transcript.since : now });
    }
    case 'notice':
      return step({}, [{ kind: 'notice', level: event.level, text: event.text }]);
    case 'reset':
      // Within a request, a hook has only dropped it, and all that stands above it still holds.
      return step(
        { ...AT_REST, lastResult: event.entries.findLast(isResult) },
        transcript.isInRequest ? [] : replay(event.entries),
      );
    case 'entry': {
      const { entry } = event;
      const open = [...itemOf('thinking', transcript.thinking), ...itemOf('answer', transcript.answer)];
      const seen = entry.type === 'reply' && transcript.streamed !== 'nothing';
      const lastResult = isResult(entry) ? entry : transcript.lastResult;
      const isInRequest = entry.type === 'request' || (entry.type !== 'stop' && transcript.isInRequest);
      return step({ ...AT_REST, lastResult, isInRequest }, seen ? open : [...open, ...itemsOf(entry)]);
    }
  }
}

const isResult = (entry: Entry): entry is ResultEntry => entry.type === 'result';
const info = (text: string): Item => ({ kind: 'notice', level: 'info', text });
const itemOf = (kind: 'answer' | 'thinking', block: Block): Item[] => (block.text.trim() ? [{ kind, ...block }] : []);

function itemsOf(entry: Entry): Item[] {
  switch (entry.type) {
    case 'request':
    case 'note':
      if (entry.type === 'note' && entry.from === 'lcode') return [];
      return [{ kind: 'input', text: entry.text, attached: entry.attachments?.map(({ name }) => name) }];
    case 'reply': {
      const { finished, open } = growBlock(NO_BLOCK, entry.text);
      return [...finished, open].flatMap((block) => itemOf('answer', block));
    }
    case 'result':
      return [{ kind: 'result', entry }];
    case 'stop':
      return [{ kind: 'stop', entry }];
    case 'plan':
      return entry.steps.every(({ done }) => done) && entry.steps.length > 0
        ? [info('All steps of the plan are done.')]
        : [];
    case 'compaction':
      return [info(`Compacted from ${count(entry.tokensBefore, 'token')} to ${count(entry.tokensAfter, 'token')}.`)];
    default:
      return [];
  }
}

/** The recent part of a conversation, under a heading. */
function replay(log: readonly Entry[]): Item[] {
  const entries = entriesInForce(log);
  const requests = entries.flatMap(({ type }, index) => (type === 'request' ? [index] : []));
  if (requests.length === 0) return [{ kind: 'divider', text: 'New conversation' }];
  const start = Math.max(requests.at(-REPLAYED.requests) ?? 0, entries.length - REPLAYED.entries);
  const hidden = requests.filter((index) => index < start).length;
  const text = hidden > 0 ? `Resumed, after ${count(hidden, 'earlier request')}` : 'Resumed';
  return [{ kind: 'divider', text }, ...entries.slice(start).flatMap(itemsOf)];
}
