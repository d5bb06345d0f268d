import { RunStats } from '../agent/stats.js';
import { type ConfigInput, loadConfig } from '../config/load.js';
import type { Outcome, StopStatus } from '../core/entry.js';
import { messageOf, UsageError } from '../core/errors.js';
import { type Emit, info } from '../core/events.js';
import { stripControls } from '../core/text.js';
import { createSession } from '../index.js';
import { readPipedInput } from './print/piped-input.js';
import { progressLines } from './print/progress.js';
import { jsonLine, resultOf } from './print/result.js';

interface PrintOptions {
  input: ConfigInput;
  task: string;
  output: 'text' | 'json' | 'stream-json';
  resume?: string;
}

const EXIT_STATUS: Record<StopStatus, number> = { done: 0, error: 1, max_steps: 3, stuck: 4, interrupted: 130 };

/** `lcode -p`: one request, with nobody to ask. */
export async function printCommand({ input, task, output, resume }: PrintOptions): Promise<number> {
  const config = loadConfig(input);
  const piped = await readPipedInput();
  if (!task.trim() && !piped.trim()) throw new UsageError('-p needs a task: lcode -p "fix the failing test".');

  const interrupt = new AbortController();
  const { signal } = interrupt;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => (signal.aborted ? process.exit(EXIT_STATUS.interrupted) : interrupt.abort()));
  }
  const emit: Emit =
    output === 'stream-json'
      ? (event) => process.stdout.write(jsonLine(event))
      : progressLines((text) => process.stderr.write(text), config.settings.show_thinking);

  async function run(): Promise<Outcome> {
    const session = await createSession({ settings: input.flags, trust: input.trust, resume, onEvent: emit, signal });
    const { remoteHost } = session.status();
    if (remoteHost) emit(info(`This conversation is sent to ${remoteHost}.`));
    try {
      const attachments = await session.attach(task, signal);
      if (task && piped) attachments.push({ name: 'input', text: piped });
      return await session.send({ text: task || piped, attachments }, signal);
    } finally {
      await session.close();
    }
  }

  const outcome = await run().catch((error: unknown) => {
    if (error instanceof UsageError) throw error;
    return new RunStats().outcome(
      signal.aborted ? { status: 'interrupted' } : { status: 'error', reason: messageOf(error) },
    );
  });
  if (outcome.reason) process.stderr.write(`lcode: ${stripControls(outcome.reason)}\n`);
  if (output !== 'text') process.stdout.write(jsonLine(resultOf(outcome)));
  else if (outcome.text) process.stdout.write(`${stripControls(outcome.text)}\n`);
  return EXIT_STATUS[outcome.status];
}
