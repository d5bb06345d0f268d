import { count } from '../core/text.js';

const END_CHARS = 2_000_000;
const MAX_RESCUED_LINES = 100;
const ERROR_WORD =
  /(?<![\w/-])(?:error|fail(?:ed|ure|s)?|fatal|panic(?:ked)?|traceback|exception|not ok|segmentation fault)(?![\w/-]|\.\w)/i;
const ERROR_MARK = /[a-z](?:Error|Exception)\b|^E {3}|ERR!|^ *(?:[✗✘✖×●] |--> |File ".*", line \d)/m;

/** Whether a line of output is likely to say what went wrong. */
export function isErrorLine(line: string): boolean {
  return ERROR_WORD.test(line) || ERROR_MARK.test(line);
}

/** Holds a stream of any length in bounded memory: its start, its end, and the error lines between. */
export class OutputBuffer {
  private head = '';
  private tail = '';
  private dropped = 0;
  private rescued: string[] = [];

  add(text: string): void {
    if (this.head.length < END_CHARS) this.head += text;
    else this.tail += text;
    if (this.tail.length < 2 * END_CHARS) return;
    const cut = this.tail.lastIndexOf('\n', END_CHARS) + 1;
    const middle = this.tail.slice(0, cut > END_CHARS / 2 ? cut : END_CHARS);
    this.tail = this.tail.slice(middle.length);
    this.dropped += middle.length;
    if (this.rescued.length >= MAX_RESCUED_LINES || !isErrorLine(middle)) return;
    const errors = middle.split('\n').filter(isErrorLine).slice(0, MAX_RESCUED_LINES);
    // The copy lets go of the megabytes that a slice would keep alive.
    this.rescued.push(...errors.map((line) => structuredClone(line.slice(0, 300))));
  }

  /** Gives what has come since the last time. */
  take(): string {
    const gap = this.dropped ? ['', `[${count(this.dropped, 'character')} not kept]`, ...this.rescued, ''] : [];
    const text = this.head + gap.join('\n') + this.tail;
    [this.head, this.tail, this.dropped, this.rescued] = ['', '', 0, []];
    return text;
  }
}
