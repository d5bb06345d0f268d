import type { JsonSchema, ToolCall } from '../core/conversation.js';
import type { ResultEntry, UserInput } from '../core/entry.js';
import type { Emit } from '../core/events.js';
import { ModelError } from '../core/model.js';
import { count } from '../core/text.js';
import { outputChars } from './context/budget.js';
import type { Conversation } from './conversation.js';
import { LOOP_WARNING, LoopGuard } from './guards/loop-guard.js';
import { asksForChange, Nudges } from './guards/nudges.js';
import { MAX_SLIPS, SLIPS, type Slip } from './guards/slips.js';
import { testsAreDue, testsFailed } from './guards/tests-due.js';
import { type Interpretation, interpret, newCallId, unusable } from './interpret.js';
import { nextReply } from './next-reply.js';
import type { AgentParts } from './parts.js';
import { runCall } from './run-call.js';
import { ANSWER, callFormat } from './stream/prompted-tools.js';
import { Runaway } from './stream/runaway.js';
import type { Stop, Tally } from './tally.js';

const MAX_TEST_HANDBACKS = 2;

export interface Job {
  task: string;
  /** What the user has typed meanwhile. The loop takes it at each step. */
  queue: UserInput[];
  tally: Tally;
  signal: AbortSignal;
}

/** Takes one request to a stop: ask the model, run its calls, and repeat until it has an answer that stands. */
export class Loop {
  readonly #parts: AgentParts;
  readonly #loopGuard = new LoopGuard();
  readonly #nudges = new Nudges();
  /** The unusable replies since the last good one. */
  #slips: Slip[] = [];
  /** The parts of an answer that the length limit split. */
  #answerSoFar = '';
  #testHandbacks = 0;
  /** What the last reply should have been, and was not. */
  #owed: 'call' | 'answer' | undefined;

  constructor(
    private readonly conversation: Conversation,
    private readonly job: Job,
  ) {
    this.#parts = conversation.parts;
  }

  async run(): Promise<Stop> {
    const { tally, queue, signal } = this.job;
    const { maxSteps } = this.#parts;
    while (tally.steps < maxSteps) {
      for (const input of queue.splice(0)) this.conversation.record({ type: 'note', from: 'user', ...input });
      const stop = await this.#step();
      if (stop) return stop;
      signal.throwIfAborted();
    }
    return { status: 'max_steps', reason: `Stopped at the limit of ${count(maxSteps, 'step')} (--max-steps).` };
  }

  async #step(): Promise<Stop | undefined> {
    this.job.tally.steps++;
    const { entry, faults, slip, mended } = await this.#listen();
    this.conversation.record(entry);
    this.job.tally.mended.push(...mended);
    this.#answerSoFar = entry.calls.length ? '' : this.#answerSoFar + entry.text;
    if (slip) return this.#askAgain(slip);
    this.#slips = [];
    if (entry.calls.length) return this.#runCalls(entry.calls, faults);

    const text = this.#answerSoFar;
    this.#answerSoFar = '';
    const sentBack = this.#nudge(text) || (await this.#handBackFailingTests());
    this.job.signal.throwIfAborted();
    return sentBack ? undefined : { status: 'done', text };
  }

  async #listen(): Promise<Interpretation> {
    const { tally, signal } = this.job;
    let shown = '';
    const emit: Emit = (event) => {
      if (event.type === 'text') shown += event.text;
      if (event.type === 'discard') shown = '';
      this.#parts.emit(event);
    };
    const think = this.#parts.think() && !this.#slips.includes('overthinks');
    try {
      const reply = await nextReply(this.conversation, { think, format: this.#strictFormat(), emit, signal });
      tally.addUsage(reply.usage);
      return interpret(reply, this.conversation.tools, this.#parts.aids);
    } catch (error) {
      if (error instanceof ModelError && error.kind === 'bad-call') return unusable('bad-call');
      // The user has read this much, and may refer to it.
      if (signal.aborted && shown) this.conversation.record({ type: 'reply', text: shown, calls: [] });
      else emit({ type: 'discard' });
      if (error instanceof Runaway) return unusable(error.kind);
      throw error;
    }
  }

  /** A small model repeats its slip whatever it is told, so what it owes is held to a schema. */
  #strictFormat(): JsonSchema | undefined {
    const { aids, model } = this.#parts;
    const owed = this.#owed;
    this.#owed = undefined;
    if (!owed || !aids.has('strict-retry') || !model().can.formatWithTools) return undefined;
    this.job.tally.mended.push('strict-retry');
    return callFormat(owed === 'answer' ? [ANSWER] : this.conversation.tools.filter((tool) => !tool.external));
  }

  #askAgain(slip: Slip): Stop | undefined {
    const { problem, note } = SLIPS[slip];
    if (this.#slips.push(slip) > MAX_SLIPS) {
      return { status: 'stuck', reason: `The model gave ${this.#slips.length} unusable replies in a row: ${problem}.` };
    }
    this.#parts.emit({ type: 'notice', level: 'info', text: `Asking the model again: ${problem}.` });
    if (slip === 'empty' && this.#workIsUntouched()) this.#owed = 'call';
    this.#tell({ text: note });
    return undefined;
  }

  async #runCalls(calls: ToolCall[], faults?: Map<string, string>): Promise<Stop | undefined> {
    const verdicts = [];
    for (const call of calls) {
      verdicts.push(this.#loopGuard.see(call, await this.#run(call, calls.length, faults?.get(call.id))));
    }
    if (!this.#parts.aids.has('loop-guard')) return undefined;
    if (verdicts.at(-1) === 'stuck') {
      return { status: 'stuck', reason: 'The model kept making the same calls, with nothing changed.' };
    }
    if (verdicts.at(-1) === 'warn') this.#tell({ text: LOOP_WARNING });
    if (verdicts.every((verdict) => verdict === 'redone')) this.#owed = 'answer';
    return undefined;
  }

  async #run(call: ToolCall, callsInReply = 1, fault?: string): Promise<ResultEntry> {
    const { tools, meter, parts } = this.conversation;
    const { tally, signal } = this.job;
    const maxChars = outputChars(parts.model().window, meter.tokensPerByte, callsInReply);
    const { result, mended, invalid } = await runCall(call, { parts, tools, maxChars, fault, signal });
    if (invalid) this.#owed = 'call';
    this.conversation.record(result);
    tally.results.push(result);
    tally.mended.push(...mended);
    return result;
  }

  #nudge(answer: string): boolean {
    const { task, tally } = this.job;
    if (!this.#parts.aids.has('nudges')) return false;
    const text = this.#nudges.noteFor({ task, answer, acted: this.#hasActed() });
    if (!text) return false;
    if (this.#workIsUntouched()) this.#owed = 'call';
    tally.mended.push('nudges');
    this.#parts.emit({ type: 'notice', level: 'info', text: 'Asking the model again: it stopped short of the work.' });
    this.#tell({ text });
    return true;
  }

  async #handBackFailingTests(): Promise<boolean> {
    const { results, mended } = this.job.tally;
    const wanted = this.#parts.aids.has('auto-test') && this.#testHandbacks < MAX_TEST_HANDBACKS;
    const changed = results.flatMap((result) => result.changed ?? []);
    const command = wanted && changed.length > 0 && (await this.#parts.testCommand(changed));
    if (!command || !testsAreDue(results, command)) return false;
    const result = await this.#run({ id: newCallId(), name: 'bash', arguments: { command } });
    if (!testsFailed(result)) return false;
    this.#testHandbacks++;
    mended.push('auto-test');
    this.#tell({
      text: 'I ran the tests, and they fail. If your task is the cause, fix the code; if not, say so.',
      attachments: [{ name: command, text: result.text }],
    });
    return true;
  }

  #hasActed(): boolean {
    const { results } = this.job.tally;
    return (
      this.#parts.permissions.mode === 'read-only' ||
      results.some(({ changed, outcome }) => changed || outcome === 'refused')
    );
  }

  #workIsUntouched(): boolean {
    return !this.#hasActed() && asksForChange(this.job.task);
  }

  #tell(note: UserInput): void {
    this.conversation.record({ type: 'note', from: 'lcode', ...note });
  }
}
