import type { ResultEntry } from '../core/entry.js';
import type { AgentEvent } from '../core/events.js';
import { advance, type Item, newTranscript, type Transcript } from './state/transcript.js';
import { type DrawMarkdown, drawItem, standsApart } from './view/item.js';
import { safe, wrap } from './view/lines.js';

/** They would have a terminal show characters in another order than they stand. */
const REORDERING = /\p{Bidi_Control}/gu;

const isAnswer = ({ kind }: Item): boolean => kind === 'answer';

/** The transcript as it goes to the screen: events come in, and each finished item goes out once. */
export class Output {
  transcript: Transcript;
  /** The kind of the item printed last. */
  previous?: Item['kind'];
  /** Plain text, until the real one has loaded. */
  drawMarkdown: DrawMarkdown = (markdown, width) => wrap(safe(markdown), width);
  #pending: Item[] = [];
  /** The call whose diff the user has just seen in a question. */
  #asked?: string;
  #markdown: 'unneeded' | 'loading' | 'loaded' = 'unneeded';

  constructor(
    showThinking: boolean,
    private readonly changed: () => void,
  ) {
    this.transcript = newTranscript(showThinking);
  }

  show(event: AgentEvent): void {
    const { transcript, items } = advance(this.transcript, event, performance.now());
    this.transcript = transcript;
    const isNews = (entry: ResultEntry) => event.type === 'entry' && !(entry.diff && entry.callId === this.#asked);
    this.#pending.push(
      ...items.map((item) => (item.kind === 'result' ? { ...item, detailed: isNews(item.entry) } : item)),
    );
    if (this.#markdown === 'unneeded' && (event.type === 'text' || items.some(isAnswer))) void this.loadMarkdown();
    this.changed();
  }

  /** The highlighter outweighs the rest of the program, so it is loaded with the first answer. */
  async loadMarkdown(): Promise<void> {
    this.#markdown = 'loading';
    try {
      this.drawMarkdown = (await import('./view/markdown.js')).drawMarkdown;
    } finally {
      this.#markdown = 'loaded';
      this.changed();
    }
  }

  noteAsked(callId?: string): void {
    this.#asked = callId;
  }

  print(item: Item): void {
    this.#pending.push(item);
    this.changed();
  }

  expandLastResult(): void {
    const entry = this.transcript.lastResult;
    if (!entry) return;
    this.print({ kind: 'result', entry });
    this.print(entry.diff ? { kind: 'diff', text: entry.diff } : { kind: 'text', text: entry.text });
  }

  /** The lines of all that has finished since the last call. An answer waits for the highlighter, unless this is the `last`. */
  take(width: number, last = false): string[] {
    const held = this.#markdown === 'loading' && !last ? this.#pending.findIndex(isAnswer) : -1;
    return this.#pending.splice(0, held < 0 ? Infinity : held).flatMap((item) => {
      const gap = standsApart(item, this.previous) ? [''] : [];
      this.previous = item.kind;
      return [...gap, ...drawItem(item, width, this.drawMarkdown).map((line) => line.replace(REORDERING, ''))];
    });
  }
}
