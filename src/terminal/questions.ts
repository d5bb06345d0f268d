import { createInterface, type Interface } from 'node:readline';
import { setImmediate } from 'node:timers/promises';
import { UsageError } from '../core/errors.js';

/** Yes-or-no questions. Answers may also be piped in, one on each line. */
export class Questions {
  #reader?: Interface;
  #lines?: AsyncIterator<string>;

  constructor(private readonly output: NodeJS.WriteStream = process.stdout) {}

  async confirm(question: string, byDefault: boolean): Promise<boolean> {
    // The terminal's own line editing is enough, and leaves Ctrl-C a signal.
    this.#reader ??= createInterface({ input: process.stdin, terminal: false });
    this.#lines ??= this.#reader[Symbol.asyncIterator]();
    for (;;) {
      this.output.write(`${question} ${byDefault ? '[Y/n]' : '[y/N]'} `);
      const { done, value } = await this.#lines.next();
      if (done || !process.stdin.isTTY) this.output.write('\n');
      if (done) throw new UsageError('No answer came, so nothing was done. Pass --yes to go on without the question.');
      if (value.trim() === '') return byDefault;
      if (/^(y|yes|n|no)$/i.test(value.trim())) return /y/i.test(value);
    }
  }

  async close(): Promise<void> {
    this.#reader?.close();
    // Node stops reading the terminal a tick after this. A session that began sooner would never get a key.
    await setImmediate();
  }
}

/** One question, on a terminal. No answer is a no. */
export async function askOnce(question: string, output?: NodeJS.WriteStream): Promise<boolean> {
  const questions = new Questions(output);
  return (
    process.stdin.isTTY &&
    questions
      .confirm(question, false)
      .catch(() => false)
      .finally(() => questions.close())
  );
}
