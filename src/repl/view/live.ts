import { oneLine } from '../../core/text.js';
import type { Composer } from '../state/composer.js';
import type { Item, Transcript } from '../state/transcript.js';
import { drawActivity } from './activity.js';
import { drawComposer } from './composer.js';
import { type DrawMarkdown, drawItem, standsApart } from './item.js';
import { clip, type Frame, type Size, stack } from './lines.js';
import { drawStatusBar, type Status } from './status-bar.js';
import { style } from './style.js';

export interface Live {
  transcript: Transcript;
  composer: Composer;
  status: Status;
  /** What was typed ahead, and has not reached the model. */
  queued: string[];
  /** Whether there is something for Esc to interrupt. */
  busy: boolean;
  /** Takes the status bar's place. */
  hint?: string;
  /** The kind of the item printed last. */
  previous?: Item['kind'];
  now: number;
  drawMarkdown: DrawMarkdown;
}

const QUEUED_ROWS = 3;
const CHECKLIST_ROWS = 8;

/** The live area when no dialog is open. The input gets its rows first, and the unfinished answer what is left. */
export function drawLive(live: Live, { width, height }: Size): Frame {
  const { transcript, busy, queued } = live;
  const waiting = busy || transcript.activity.kind !== 'idle';
  const above = [
    ...drawChecklist(live.status.checklist ?? [], width, Math.min(CHECKLIST_ROWS, Math.floor(height / 4))),
    ...(waiting ? ['', ...drawActivity(transcript, live.now, busy, width)] : []),
    ...queued.slice(-QUEUED_ROWS).map((text) => style.dim(clip(`› queued: ${oneLine(text, width)}`, width))),
    '',
  ];
  const footer = live.hint ? [style.yellow(live.hint)] : drawStatusBar(live.status, width);
  const placeholder = busy
    ? 'Type to add to the next step'
    : `Describe a task${width < 60 ? '' : ', or use @file, /command or !shell'}`;
  const input = drawComposer(live.composer, placeholder, footer, { width, height: Math.max(5, height - above.length) });
  // What a narrowed window wraps off its top cannot be erased, so the live area stays low.
  const room = Math.min(height - above.length - input.lines.length, Math.ceil(height / 2));
  return stack(room > 0 ? drawUnfinished(live, width).slice(-room) : [], above, input);
}

/** The steps around the first that is not done. */
function drawChecklist(steps: NonNullable<Status['checklist']>, width: number, rows: number): string[] {
  const next = steps.findIndex(({ done }) => !done);
  const first = Math.max(0, Math.min(next - 1, steps.length - rows));
  const lines = steps.slice(first, first + rows).map(({ text, done }, row) => {
    const line = clip(`${done ? '☑' : '☐'} ${first + row + 1}. ${oneLine(text, width)}`, width);
    return first + row === next ? line : style.dim(line);
  });
  return lines.length > 0 ? ['', ...lines] : [];
}

function drawUnfinished({ transcript: { answer, thinking }, previous, drawMarkdown }: Live, width: number): string[] {
  const item: Item = answer.text.trim() ? { kind: 'answer', ...answer } : { kind: 'thinking', ...thinking };
  if (!item.text.trim()) return [];
  return [...(standsApart(item, previous) ? [''] : []), ...drawItem(item, width, drawMarkdown)];
}
