import type { UserInput } from '../core/entry.js';
import { UserError } from '../core/errors.js';
import type { Session } from '../core/session.js';
import { parseCommand, type SlashCommand, type Ui } from '../core/slash-command.js';
import { oneLine } from '../core/text.js';
import type { Item } from './state/transcript.js';

export interface DriverHost {
  commands(): SlashCommand[];
  ui(signal: AbortSignal): Omit<Ui, 'submit'>;
  print(item: Item): void;
  fail(error: unknown): void;
  /** Gives back text that was typed and never sent. */
  restore(text: string): void;
  /** A piece of work began or ended. */
  changed(): void;
}

interface PendingInput extends UserInput {
  /** It goes to the model as it is, whatever it starts with. */
  isMessage: boolean;
  /** The running request has it for its next step. */
  handedOver?: boolean;
}

/** Runs what the user submits, one thing at a time, and keeps what is typed meanwhile. */
export class Driver {
  #session?: Session;
  #waiting: PendingInput[] = [];
  #work?: { controller: AbortController; done: Promise<void> };
  /** The signal of the running request. */
  #request?: AbortSignal;
  #handOvers = Promise.resolve();

  constructor(private readonly host: DriverHost) {}

  get busy(): boolean {
    return this.#work !== undefined || this.#waiting.length > 0;
  }

  get isStopping(): boolean {
    return this.#work?.controller.signal.aborted ?? false;
  }

  get queued(): string[] {
    return this.#waiting.map(({ text }) => text);
  }

  start(session: Session): void {
    this.#session = session;
    this.#next();
  }

  submit(text: string, isMessage = !parseCommand(text, []) && !text.startsWith('!')): void {
    const session = this.#session;
    if (session && this.#work && !isMessage && parseCommand(text, this.host.commands())?.command?.anytime) {
      this.#runCommand(session, text, this.#work.controller.signal).catch(this.host.fail);
      return;
    }
    const input = { text, isMessage };
    this.#waiting.push(input);
    const request = this.#request;
    if (session && request && isMessage) {
      this.#handOvers = this.#handOvers.then(() => this.#handOver(session, input, request));
    }
    this.#next();
  }

  /** A step has taken the input that was handed over. */
  delivered(): void {
    this.#waiting = this.#waiting.filter(({ handedOver }) => !handedOver);
  }

  /** Resolves once the work in hand has stopped. */
  async interrupt(): Promise<void> {
    if (!this.#work) return this.#restoreWaiting();
    this.#work.controller.abort();
    await this.#work.done;
  }

  #next(): void {
    const session = this.#session;
    const input = session && !this.#work ? this.#waiting.shift() : undefined;
    if (!session || !input) return;
    const controller = new AbortController();
    const { signal } = controller;
    this.host.changed();
    const done = this.#run(session, input, signal)
      .catch((error) => this.host.fail(signal.aborted ? new UserError('Interrupted.') : error))
      .then(() => {
        this.#work = undefined;
        if (signal.aborted) this.#restoreWaiting();
        this.host.changed();
        this.#next();
      });
    this.#work = { controller, done };
  }

  async #run(session: Session, input: PendingInput, signal: AbortSignal): Promise<void> {
    const { text } = input;
    if (input.isMessage) return this.#runRequest(session, input, signal);
    if (!text.startsWith('!')) return this.#runCommand(session, text, signal);
    const command = text.slice(1).trim();
    if (!command) throw new UserError('Put a command after the !, as in !git status.');
    await session.runCommand(command, signal);
    const result = session.entries.findLast((entry) => entry.type === 'result');
    if (result) this.host.print({ kind: 'text', text: result.text });
  }

  async #runRequest(session: Session, { text, attachments }: UserInput, signal: AbortSignal): Promise<void> {
    const input = { text, attachments };
    try {
      input.attachments ??= await session.attach(text, signal);
    } catch (error) {
      this.#waiting.unshift({ text, isMessage: true });
      this.#restoreWaiting();
      throw error;
    }
    this.#request = signal;
    const logged = session.entries.length;
    const { status } = await session.send(input, signal);
    this.#request = undefined;
    this.delivered();
    const unused = session.takeQueued().map(({ text }) => text);
    if (unused.length > 0) this.#waiting.unshift({ text: unused.join('\n\n'), isMessage: true });
    // A request that never began, such as one too long for the window, is still the user's to fix.
    const began = session.entries.slice(logged).some(({ type }) => type === 'request');
    if (!began && status !== 'done') this.#waiting.unshift({ text, isMessage: true });
    if (status !== 'done') return this.#restoreWaiting();
    if (this.#waiting.length > 0) return;
    session.warmUp();
    const due = this.host.commands().find((command) => command.isDue?.(session));
    if (due) await this.#invoke(due, '', session, signal);
  }

  async #handOver(session: Session, input: PendingInput, request: AbortSignal): Promise<void> {
    // Input whose files cannot be attached stays here, and the fault shows when its own turn comes.
    const attachments = await session.attach(input.text, request).catch(() => undefined);
    if (!attachments || this.#request !== request) return;
    input.handedOver = true;
    session.queue({ text: input.text, attachments });
  }

  async #runCommand(session: Session, text: string, signal: AbortSignal): Promise<void> {
    this.host.print({ kind: 'input', text });
    const { command, name = '', argument = '' } = parseCommand(text, this.host.commands()) ?? {};
    if (!command) throw new UserError(`There is no command /${oneLine(name)}. /help lists them.`);
    await this.#invoke(command, argument, session, signal);
  }

  async #invoke(command: SlashCommand, argument: string, session: Session, signal: AbortSignal): Promise<void> {
    const submit = (input: UserInput): void => void this.#waiting.unshift({ ...input, isMessage: true });
    await command.run({ argument, session, signal, ui: { ...this.host.ui(signal), submit } });
  }

  #restoreWaiting(): void {
    if (this.#waiting.length > 0) this.host.restore(this.queued.join('\n'));
    this.#waiting = [];
  }
}
