import type { Answer, Ask } from '../core/permission.js';
import type { Choice } from '../core/slash-command.js';
import { type Approval, type Page, pressInApproval } from './state/approval.js';
import type { Key } from './state/key.js';
import { type Picker, pressInPicker } from './state/picker.js';
import { drawApproval, drawPicker } from './view/dialog.js';
import type { Frame, Size } from './view/lines.js';

/** An approval stays out of sight until the user has stopped typing for this long. */
const QUIET_MS = 800;
/** Once in sight, it takes no answer for this long: nobody has read it yet. */
const GRACE_MS = 250;

interface Open {
  state: Approval | Picker;
  settle(value: unknown): void;
}

/** The questions that wait for the user, one at a time. Keys meant for the draft never answer an approval. */
export class Dialogs {
  readonly #waiting: Open[] = [];
  #phase: 'hidden' | 'due' | 'shown' | 'armed' = 'hidden';
  #timer?: NodeJS.Timeout;
  #page: Page = { size: 1, total: 1 };

  constructor(
    private readonly isTyping: () => boolean,
    private readonly changed: () => void,
  ) {}

  /** Whether a question waits for a pause in the typing. */
  get isHeld(): boolean {
    return this.#waiting.length > 0 && this.#phase === 'hidden';
  }

  readonly ask: Ask = (question, signal) => this.#open<Answer>({ kind: 'approval', question, scroll: 0 }, signal);

  pick<T>(title: string, choices: Choice<T>[], signal: AbortSignal): Promise<T | undefined> {
    return this.#open({ kind: 'picker', title, choices, filter: '', selected: 0 }, signal);
  }

  draw(size: Size): Frame | undefined {
    const state = this.#waiting[0]?.state;
    if (!state || this.#phase === 'hidden') return undefined;
    if (state.kind === 'picker') return drawPicker(state, size);
    if (this.#phase === 'due') {
      this.#phase = 'shown';
      this.#after(GRACE_MS, 'armed');
    }
    const { frame, page } = drawApproval(state, this.#phase === 'armed', size);
    this.#page = page;
    return frame;
  }

  /** Gives false for a key that is not a dialog's. */
  press(key: Key): boolean {
    const open = this.#waiting[0];
    if (!open) return false;
    const { state } = open;
    if (state.kind === 'picker') {
      const next = pressInPicker(state, key);
      if ('picked' in next) open.settle(next.picked);
      else open.state = next;
      return true;
    }
    if (key.name === 'ctrl+c' || (key.name === 'escape' && !state.reason)) return false;
    const next = this.#phase === 'armed' ? pressInApproval(state, key, this.#page) : undefined;
    if (next && 'choice' in next) open.settle(next);
    else if (next) open.state = next;
    else if (key.text || this.#phase === 'hidden') {
      this.#hold();
      return false;
    }
    return true;
  }

  #open<T>(state: Open['state'], signal: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const close = (): void => {
        signal.removeEventListener('abort', abort);
        this.#waiting.splice(this.#waiting.indexOf(open), 1);
        this.#present();
      };
      const abort = (): void => {
        close();
        reject(signal.reason);
      };
      const settle = (value: unknown): void => {
        close();
        resolve(value as T);
      };
      const open = { state, settle };
      signal.addEventListener('abort', abort);
      if (this.#waiting.push(open) === 1) this.#present();
    });
  }

  #present(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#phase = 'due';
    if (this.#waiting[0]?.state.kind === 'approval' && this.isTyping()) this.#hold();
    this.changed();
  }

  #hold(): void {
    this.#phase = 'hidden';
    this.#after(QUIET_MS, 'due');
  }

  #after(ms: number, phase: 'due' | 'armed'): void {
    clearTimeout(this.#timer);
    const timer = setTimeout(async () => {
      // Keys that the terminal already holds are read first.
      await new Promise(setImmediate);
      if (this.#timer !== timer) return;
      this.#phase = phase;
      this.changed();
    }, ms);
    this.#timer = timer;
  }
}
