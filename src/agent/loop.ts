import type { ToolCall } from '../core/conversation.js';
import type { Effect } from '../core/effect.js';
import type { Entry, RequestEntry, ResultEntry, UserInput } from '../core/entry.js';
import { Refused } from '../core/errors.js';
import { type Emit, info } from '../core/events.js';
import type { Advice, MadeCall, Note, Run, RunHooks } from '../core/extension.js';
import { type ChatRequest, ModelError } from '../core/model.js';
import type { Purpose } from '../core/permission.js';
import { MalformedReply, type Reply } from '../core/reply.js';
import { count } from '../core/text.js';
import { CLOSING_SENTENCE } from '../core/thinking.js';
import type { Tool } from '../core/tool.js';
import { Answers } from './answers.js';
import { outputChars } from './context/limits.js';
import type { Conversation } from './conversation.js';
import { nextReply } from './next-reply.js';
import { entryOf, newCallId } from './reply-entry.js';
import { type CallContext, runCall } from './run-call.js';
import type { RunStats, Stop } from './stats.js';
import { streamReply } from './stream/reply.js';

/** How many malformed replies in a row get another try. */
const MAX_MALFORMED = 3;

/** Takes one request to a stop: ask the model, run its calls, and repeat until it has an answer that stands. */
export class Loop implements Run {
  readonly #answers = new Answers();
  #hooks: RunHooks[] = [];
  #hasTakenInput = false;
  /** Ends what is being waited for, the innermost last. */
  readonly #skips: (() => void)[] = [];
  /** The malformed replies since the last good one. */
  #malformed: MalformedReply[] = [];

  constructor(
    readonly conversation: Conversation,
    readonly request: RequestEntry,
    /** What the user has typed meanwhile. The loop takes it at each step. */
    private readonly queue: UserInput[],
    private readonly stats: RunStats,
    readonly signal: AbortSignal,
  ) {}

  get calls(): readonly MadeCall[] {
    return this.stats.calls;
  }

  get isAmended(): boolean {
    return this.#hasTakenInput || this.queue.length > 0;
  }

  async run(ready: () => Promise<void>): Promise<Stop> {
    const { extensions, maxSteps, controls } = this.conversation.options;
    this.#hooks = extensions.flatMap((extension) => extension.onRequest?.(this) ?? []);
    this.conversation.record(this.request);
    try {
      for (const hooks of this.#hooks) await hooks.onStart?.();
      await ready();
      while (this.stats.steps < maxSteps) {
        this.stats.steps++;
        const stop = await this.#step();
        this.signal.throwIfAborted();
        if (stop) return { text: this.#answers.standing(this.calls), ...stop };
      }
      const reason = `Stopped at the limit of ${count(maxSteps, 'step')} (${controls.maxSteps}).`;
      return { status: 'max_steps', reason, text: this.#answers.standing(this.calls) };
    } finally {
      for (const hooks of this.#hooks) await hooks.onStop?.();
    }
  }

  /** Ends the call or the reasoning in hand, and goes on with the request. */
  skip(): void {
    this.#skips.at(-1)?.();
  }

  tell(note: UserInput): void {
    this.conversation.record({ type: 'note', from: 'lcode', ...note });
  }

  record(entry: Entry): void {
    this.conversation.record(entry);
  }

  async checkpointed<T>(effect: Effect, work: () => Promise<T>): Promise<T> {
    const { signal } = this;
    const confirm = async (reason: string, always?: string): Promise<void> => {
      const ruling = await this.conversation.options.permissions.confirm({ effect, reason, always }, signal);
      if (!ruling.allowed) throw new Refused(ruling.reason);
    };
    const watchers = [];
    for (const hooks of this.#hooks) watchers.push(await hooks.beforeRun?.(effect, { signal, confirm }));
    try {
      return await work();
    } finally {
      for (const findChanges of watchers) this.stats.otherChanges.push(...((await findChanges?.()) ?? []));
    }
  }

  async call(tool: string | Tool, args: Record<string, unknown>, purpose?: Purpose): Promise<ResultEntry> {
    const [name, tools] = typeof tool === 'string' ? [tool, this.conversation.tools] : [tool.name, [tool]];
    const hooks = this.#hooks.map(({ checkCall, beforeRun }) => ({ checkCall, beforeRun }));
    return (
      await this.#runCall({ id: newCallId(), name, arguments: args }, 1, { tools, hooks, purpose, isUnseen: true })
    ).result;
  }

  async ask(request: ChatRequest): Promise<Reply> {
    const { conversation } = this;
    const emit: Emit = (event) => event.type === 'activity' && conversation.options.emit(event);
    const reply = await streamReply(conversation, request, emit, this.signal).finally(() =>
      conversation.pace.rewritten(0, 'the model was asked afresh'),
    );
    this.stats.addUsage(reply.usage);
    return reply;
  }

  repaired(aid: string): void {
    this.stats.repairs.push(aid);
  }

  async #step(): Promise<Stop | undefined> {
    const reply = await this.#nextReply();
    if (reply instanceof MalformedReply) return this.#afterMalformed(reply);
    this.#malformed = [];
    const entry = entryOf(reply);
    this.conversation.record(entry);
    const text = this.#answers.complete(entry.text);
    if (entry.calls.length === 0) return this.#afterAnswer(text);

    const made: MadeCall[] = [];
    for (const [index, call] of entry.calls.entries())
      made.push(await this.#runCall(call, entry.calls.length, { fault: reply.calls[index]?.fault }));
    for (const hooks of this.#hooks) {
      const stop = this.#follow(await hooks.afterCalls?.(made));
      if (stop) return stop;
    }
    return undefined;
  }

  async #nextReply(): Promise<Reply | MalformedReply> {
    let plan: Awaited<ReturnType<Required<RunHooks>['beforeReply']>>;
    for (const hooks of this.#hooks) if (this.queue.length === 0) plan = { ...plan, ...(await hooks.beforeReply?.()) };
    for (const input of this.queue.splice(0)) {
      this.conversation.record({ type: 'note', from: 'user', ...input });
      // The plan and the earlier answer were made without it.
      plan = undefined;
      this.#answers.forget();
      this.#hasTakenInput = true;
    }
    try {
      let reply = await this.#listen(plan?.format);
      for (const hooks of this.#hooks) reply = hooks.onReply?.(reply) ?? reply;
      if (!reply.cutOff) return reply;
      const onlyReasoned = reply.thinking && !reply.text.trim() && reply.calls.length === 0;
      return onlyReasoned
        ? new MalformedReply('overthinks', { thinking: reply.thinking })
        : new MalformedReply('cut-off', { text: reply.text });
    } catch (error) {
      if (error instanceof ModelError && (error.kind === 'bad-call' || error.kind === 'repeats'))
        return new MalformedReply(error.kind);
      if (error instanceof MalformedReply) return error;
      throw error;
    }
  }

  async #listen(format: ChatRequest['format']): Promise<Reply> {
    const { conversation, signal } = this;
    // Switching reasoning off costs the cache on most templates, so a model is first asked to stop.
    const mustNotThink = this.#malformed.filter(({ endsThinking }) => endsThinking).length > 1;
    if (mustNotThink) conversation.pace.rewritten(0, 'reasoning is off for this step');
    const think = !mustNotThink && conversation.options.think();
    let [shown, thinking, isHurried] = ['', '', false];
    const emit: Emit = (event) => {
      if (event.type === 'text') shown += event.text;
      if (event.type === 'thinking') thinking += event.text;
      if (event.type === 'discard') [shown, thinking] = ['', ''];
      conversation.options.emit(event);
    };
    try {
      const reply = await this.#skippable(
        (signal) => nextReply(conversation, { think, format, emit, signal }),
        () => (isHurried = thinking !== '' && shown === ''),
      );
      this.stats.addUsage(reply.usage);
      return reply;
    } catch (error) {
      if (isHurried && !signal.aborted) throw new MalformedReply('hurried', { thinking });
      // The user has read this much, and may refer to it.
      if (signal.aborted && shown) conversation.record({ type: 'reply', text: shown, calls: [] });
      else emit({ type: 'discard' });
      throw error;
    }
  }

  #afterMalformed(error: MalformedReply): Stop | undefined {
    const { text = '' } = error.kept;
    const thinking = error.kept.thinking?.concat(error.endsThinking ? CLOSING_SENTENCE : '');
    this.conversation.record({ type: 'reply', text, thinking, calls: [] });
    this.#answers.addPart(text);
    const inARow = this.#malformed.push(error);
    if (inARow > MAX_MALFORMED)
      return this.#follow({ stuck: `The model gave ${inARow} unusable replies in a row: ${error.message}.` });
    for (const hooks of this.#hooks) hooks.onMalformed?.(error);
    return this.#follow({ text: error.note, problem: error.message });
  }

  async #afterAnswer(text: string): Promise<Stop | undefined> {
    for (const hooks of this.#hooks) {
      const advice = await hooks.onAnswer?.(text);
      if (!advice) continue;
      this.#answers.sentBack(text, this.calls, (advice as Note).unfinished);
      return this.#follow(advice);
    }
    return { status: 'done', text: this.#answers.final(text, this.calls) };
  }

  #follow(advice: Advice | undefined): Stop | undefined {
    if (!advice) return undefined;
    if ('stuck' in advice) return { status: 'stuck', reason: advice.stuck };
    if ('answer' in advice) {
      this.conversation.options.emit({ type: 'text', text: advice.answer });
      this.conversation.record({ type: 'reply', text: advice.answer, calls: [] });
      return { status: 'done', text: advice.answer };
    }
    const { problem, text, attachments } = advice;
    if (problem) this.conversation.options.emit(info(`Asking the model again: ${problem}.`));
    this.tell({ text, attachments });
    return undefined;
  }

  async #runCall(call: ToolCall, callsInReply: number, own: Partial<CallContext>): Promise<MadeCall> {
    const { conversation } = this;
    const { tools, counter, options } = conversation;
    const maxChars = outputChars(options.model().window, counter.tokensPerByte, callsInReply);
    const context = { options, hooks: this.#hooks, tools, maxChars, ...own };
    const { repairs = [], ...made } = await this.#skippable((signal) => runCall(call, { ...context, signal }));
    conversation.record(made.result);
    this.stats.calls.push(made);
    this.stats.repairs.push(...repairs);
    return made;
  }

  async #skippable<T>(work: (signal: AbortSignal) => Promise<T>, canSkip = () => true): Promise<T> {
    const skip = new AbortController();
    this.#skips.push(() => canSkip() && skip.abort());
    return work(AbortSignal.any([this.signal, skip.signal])).finally(() => this.#skips.pop());
  }
}
