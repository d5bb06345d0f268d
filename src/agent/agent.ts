import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Log, Outcome, RequestEntry, UserInput } from '../core/entry.js';
import { messageOf } from '../core/errors.js';
import { budgetFor } from './context/budget.js';
import { assertFits, compactAll } from './context/compaction.js';
import { Conversation } from './conversation.js';
import { Loop } from './loop.js';
import type { AgentParts } from './parts.js';
import { streamReply } from './stream/reply.js';
import { Waiting } from './stream/waiting.js';
import { type Stop, Tally } from './tally.js';

/** Works on one conversation, with one request to the model at a time. */
export class Agent {
  readonly conversation: Conversation;
  /** Input for the running request's next step. */
  readonly queue: UserInput[] = [];
  readonly #closed = new AbortController();
  #warming: Promise<void> | undefined;

  constructor(
    log: Log,
    private readonly parts: AgentParts,
  ) {
    this.conversation = new Conversation(log, parts);
  }

  async request(input: UserInput, signal: AbortSignal): Promise<Outcome> {
    const tally = new Tally();
    const stop = await this.#work(input, tally, signal).catch(
      (error: unknown): Stop =>
        signal.aborted ? { status: 'interrupted' } : { status: 'error', reason: messageOf(error) },
    );
    const outcome = tally.outcome(stop);
    this.conversation.record({ type: 'stop', ...outcome });
    this.#idle();
    return outcome;
  }

  async compact(focus: string | undefined, signal: AbortSignal): Promise<void> {
    try {
      await this.#ready(signal);
      await compactAll(this.conversation, focus, signal);
    } finally {
      this.#idle();
    }
  }

  /** Has the server load the model and read the prompt while the user types. A failure is left for the request to meet. */
  warmUp(): void {
    this.#warming ??= this.#warm(this.#closed.signal)
      .catch(() => {})
      .finally(() => {
        this.#warming = undefined;
      });
  }

  close(): void {
    this.#closed.abort();
  }

  async #work(input: UserInput, tally: Tally, signal: AbortSignal): Promise<Stop> {
    const { conversation, parts, queue } = this;
    const request: RequestEntry = { type: 'request', id: randomUUID(), at: new Date().toISOString(), ...input };
    await conversation.refreshPrompt(signal);
    assertFits(conversation, request);
    const news = parts.tracker.takeNews?.();
    if (news) conversation.record({ type: 'note', from: 'lcode', text: news });
    conversation.record(request);
    parts.tracker.beginRequest(request);
    try {
      await this.#ready(signal);
      return await new Loop(conversation, { task: input.text, queue, tally, signal }).run();
    } finally {
      await parts.tracker.endRequest();
    }
  }

  async #warm(signal: AbortSignal): Promise<void> {
    const { conversation, parts } = this;
    const model = parts.model();
    await conversation.refreshPrompt(signal);
    // On another's server it would cost money, and send code before the user has asked for anything.
    if (!parts.aids.has('warm-up') || model.remoteHost) return;
    // Some templates refuse a conversation that does not end with the user's turn.
    const request = conversation.chatRequest([
      ...conversation.entries,
      { type: 'request', id: '', at: '', text: 'Hi' },
    ]);
    if (conversation.tokens(request) >= budgetFor(model.window).compactAt) return;
    await streamReply(conversation, { ...request, maxTokens: 1 }, () => {}, signal);
  }

  /** Waits for a warm-up to end. Its work is the request's own, and an abort would cancel the model's loading. */
  async #ready(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (!this.#warming) return;
    const { conversation, parts } = this;
    const waiting = new Waiting(parts.emit, parts.model(), { kind: 'reading', tokens: conversation.tokens() });
    await Promise.race([this.#warming, once(signal, 'abort')]);
    waiting.end();
    signal.throwIfAborted();
  }

  #idle(): void {
    this.parts.emit({ type: 'activity', activity: { kind: 'idle' } });
  }
}
