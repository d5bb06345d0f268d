import type { AgentEvent } from '../core/events.js';
import { advance, type Item, newTranscript, type Transcript } from './state/transcript.js';
import { type DrawMarkdown, drawItem, standsApart } from './view/item.js';
import { safe, wrap } from './view/lines.js';

/** The transcript as it goes to the screen: events come in, and each finished item goes out once. */
export class Output {
  transcript: Transcript;
  /** The kind of the item printed last. */
  previous?: Item['kind'];
  drawMarkdown: DrawMarkdown = (markdown, width) => wrap(safe(markdown), width);
  #pending: Item[] = [];

  constructor(showThinking: boolean) {
    this.transcript = newTranscript(showThinking);
  }

  /** Most of the program's weight is the highlighter, so it comes after the first frame. */
  async loadMarkdown(): Promise<void> {
    this.drawMarkdown = (await import('./view/markdown.js')).drawMarkdown;
  }

  show(event: AgentEvent): void {
    const { transcript, items } = advance(this.transcript, event, performance.now());
    this.transcript = transcript;
    this.#pending.push(...items);
  }

  print(item: Item): void {
    this.#pending.push(item);
  }

  expandLastResult(): void {
    const entry = this.transcript.lastResult;
    if (!entry) return;
    this.print({ kind: 'result', entry });
    this.print(entry.diff ? { kind: 'diff', text: entry.diff } : { kind: 'text', text: entry.text });
  }

  /** The lines of all that has finished since the last call. */
  take(width: number): string[] {
    return this.#pending.splice(0).flatMap((item) => {
      const gap = standsApart(item, this.previous) ? [''] : [];
      this.previous = item.kind;
      return [...gap, ...drawItem(item, width, this.drawMarkdown)];
    });
  }
}
