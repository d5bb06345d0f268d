import { RunStats } from '../agent/stats.js';
import { type ConfigInput, loadConfig } from '../config/load.js';
import type { Outcome, StopStatus } from '../core/entry.js';
import { messageOf, UsageError, UserError } from '../core/errors.js';
import { type Emit, info } from '../core/events.js';
import type { Ui } from '../core/slash-command.js';
import { takeTurn } from '../core/take-turn.js';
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

  let sessionId: string | undefined;
  async function run(): Promise<Outcome> {
    const session = await createSession({ settings: input.flags, trust: input.trust, resume, onEvent: emit, signal });
    sessionId = session.id;
    const { remoteHost } = session.status();
    if (remoteHost) emit(info(`This conversation is sent to ${remoteHost}.`));
    try {
      const said: string[] = [];
      const attachments = task && piped ? [{ name: 'input', text: piped }] : [];
      // Piped text is data, so it names no file and no command.
      const outcome = task
        ? await takeTurn(session, { text: task, attachments }, { ui: unattendedUi(said), signal, isAttended: false })
        : await session.send({ text: piped, attachments }, signal);
      return outcome ?? new RunStats().outcome({ status: 'done', text: said.join('\n') });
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
  if (output !== 'text') process.stdout.write(jsonLine(resultOf(outcome, sessionId)));
  else if (outcome.text) process.stdout.write(`${stripControls(outcome.text)}\n`);
  return EXIT_STATUS[outcome.status];
}

/** What a command prints is the answer. */
function unattendedUi(said: string[]): Omit<Ui, 'submit'> {
  const print = (text: string) => void said.push(text);
  const ask = async (question: string): Promise<never> => {
    throw new UserError(`This command asks a question (${question}), so run it without -p.`);
  };
  return { print, printDiff: print, pick: ask, confirm: ask, setDraft() {}, exit() {} };
}
