import type { ToolCall } from '../core/conversation.js';
import type { ResultEntry, UserInput } from '../core/entry.js';
import type { Emit } from '../core/events.js';
import { ModelError } from '../core/model.js';
import { count } from '../core/text.js';
import { outputChars } from './context/budget.js';
import type { Conversation } from './conversation.js';
import { Coach } from './guards/coach.js';
import { type Interpretation, interpret, newCallId, unusable } from './interpret.js';
import { nextReply } from './next-reply.js';
import { type CallOutcome, runCall } from './run-call.js';
import { Runaway } from './stream/runaway.js';
import type { Stop, Tally } from './tally.js';

export interface Job {
  task: string;
  /** What the user has typed meanwhile. The loop takes it at each step. */
  queue: UserInput[];
  tally: Tally;
  signal: AbortSignal;
}

/** Takes one request to a stop: ask the model, run its calls, and repeat until it has an answer that stands. */
export class Loop {
  readonly #coach: Coach;
  /** The parts of an answer that the length limit split. */
  #answerSoFar = '';

  constructor(
    private readonly conversation: Conversation,
    private readonly job: Job,
  ) {
    this.#coach = new Coach(conversation, { ...job, runCommand: (command) => this.#runCommand(command) });
  }

  async run(): Promise<Stop> {
    const { tally, queue, signal } = this.job;
    const { maxSteps } = this.conversation.parts;
    while (tally.steps < maxSteps) {
      tally.steps++;
      for (const input of queue.splice(0)) this.conversation.record({ type: 'note', from: 'user', ...input });
      const stop = await this.#step();
      signal.throwIfAborted();
      if (stop) return stop;
    }
    return { status: 'max_steps', reason: `Stopped at the limit of ${count(maxSteps, 'step')} (--max-steps).` };
  }

  async #step(): Promise<Stop | undefined> {
    const { entry, faults, slip, mended } = this.#coach.takeRewrite() ?? (await this.#listen());
    this.conversation.record(entry);
    this.job.tally.mended.push(...mended);
    const text = this.#answerSoFar + entry.text;
    this.#answerSoFar = slip ? text : '';
    if (slip) return this.#coach.afterSlip(slip);

    if (entry.calls.length === 0) return (await this.#coach.accepts(text)) ? { status: 'done', text } : undefined;
    const made = [];
    for (const call of entry.calls) {
      await this.#coach.beforeCall(call);
      made.push({ call, ...(await this.#run(call, entry.calls.length, faults?.get(call.id))) });
    }
    return this.#coach.afterCalls(made);
  }

  async #listen(): Promise<Interpretation> {
    const { conversation } = this;
    const { tally, signal } = this.job;
    let shown = '';
    const emit: Emit = (event) => {
      if (event.type === 'text') shown += event.text;
      if (event.type === 'discard') shown = '';
      conversation.parts.emit(event);
    };
    try {
      const reply = await nextReply(conversation, { ...this.#coach.termsOfNextReply(), emit, signal });
      tally.addUsage(reply.usage);
      return interpret(reply, conversation.tools, conversation.parts.aids);
    } catch (error) {
      if (error instanceof ModelError && error.kind === 'bad-call') return unusable('bad-call');
      // The user has read this much, and may refer to it.
      if (signal.aborted && shown) conversation.record({ type: 'reply', text: shown, calls: [] });
      else emit({ type: 'discard' });
      if (error instanceof Runaway) return unusable(error.kind);
      throw error;
    }
  }

  async #run(call: ToolCall, callsInReply: number, fault?: string): Promise<CallOutcome> {
    const { tools, meter, parts } = this.conversation;
    const { tally, signal } = this.job;
    const maxChars = outputChars(parts.model().window, meter.tokensPerByte, callsInReply);
    const outcome = await runCall(call, { parts, tools, maxChars, fault, signal });
    this.conversation.record(outcome.result);
    tally.results.push(outcome.result);
    tally.mended.push(...outcome.mended);
    return outcome;
  }

  /** A command of lcode's own passes the same checks as the model's. */
  async #runCommand(command: string): Promise<ResultEntry> {
    return (await this.#run({ id: newCallId(), name: 'bash', arguments: { command } }, 1)).result;
  }
}
