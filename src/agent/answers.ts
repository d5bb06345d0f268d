import type { MadeCall } from '../core/extension.js';

/** Decides what a request's answer is, where the model has given more than one. Being sent back never costs the user one. */
export class Answers {
  /** The start of an answer that the length limit split. */
  #parts = '';
  /** The first answer that was sent back since a file last changed, and the number of calls before it. */
  #first?: { text: string; calls: number; unfinished: boolean };

  addPart(text: string): void {
    this.#parts += text;
  }

  complete(text: string): string {
    const whole = this.#parts + text;
    this.#parts = '';
    return whole;
  }

  sentBack(text: string, calls: readonly MadeCall[], unfinished = false): void {
    if (this.standing(calls) === undefined) this.#first = { text, calls: calls.length, unfinished };
  }

  forget(): void {
    this.#first = undefined;
  }

  /** The earlier answer, unless what the model has done since has overtaken it. */
  standing(calls: readonly MadeCall[]): string | undefined {
    const since = calls.slice(this.#first?.calls);
    // What a test run leaves behind, such as a log, is no change of the model's.
    const isOvertaken = this.#first?.unfinished
      ? since.length > 0
      : since.some(({ result }) => result.changed && !result.tests);
    return isOvertaken ? undefined : this.#first?.text;
  }

  final(last: string, calls: readonly MadeCall[]): string {
    const first = this.standing(calls) ?? last;
    return this.#first?.unfinished && first !== last ? `${first}\n\n${last}` : first;
  }
}
