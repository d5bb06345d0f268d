import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Log, Outcome, RequestEntry, UserInput } from '../core/entry.js';
import { messageOf } from '../core/errors.js';
import { IDLE } from '../core/events.js';
import { assertFits, compactAll, makeRoomAhead } from './context/compaction.js';
import { limitsFor } from './context/limits.js';
import { Conversation } from './conversation.js';
import { Loop } from './loop.js';
import type { AgentOptions } from './options.js';
import { RunStats, type Stop } from './stats.js';
import { streamReply } from './stream/reply.js';
import { Waiting } from './stream/waiting.js';

/** Works on one conversation, with one request to the model at a time. */
export class Agent {
  readonly conversation: Conversation;
  /** Input for the running request's next step. */
  readonly queue: UserInput[] = [];
  readonly #closed = new AbortController();
  #loop?: Loop;
  #idleWork: Promise<void> | undefined;

  constructor(
    log: Log,
    private readonly options: AgentOptions,
  ) {
    this.conversation = new Conversation(log, options);
  }

  async request(input: UserInput, signal: AbortSignal): Promise<Outcome> {
    const stats = new RunStats();
    const stop = await this.#work(input, stats, signal).catch(
      (error: unknown): Stop =>
        signal.aborted ? { status: 'interrupted' } : { status: 'error', reason: messageOf(error) },
    );
    const outcome = stats.outcome(stop);
    this.conversation.record({ type: 'stop', ...outcome });
    this.conversation.endTurn();
    this.options.emit(IDLE);
    return outcome;
  }

  async compact(focus: string | undefined, signal: AbortSignal): Promise<void> {
    try {
      await this.#ready(signal);
      await compactAll(this.conversation, focus, signal);
    } finally {
      this.options.emit(IDLE);
    }
  }

  /** Makes room and sends the extensions' idle requests while the user types. A failure is left for the next request to meet. */
  useIdleTime(): void {
    for (const extension of this.options.extensions) extension.onIdle?.();
    this.#idleWork ??= this.#sendIdleRequests(this.#closed.signal)
      .catch(() => {})
      .finally(() => {
        this.#idleWork = undefined;
      });
  }

  skip(): void {
    this.#loop?.skip();
  }

  close(): void {
    this.#closed.abort();
  }

  async #work(input: UserInput, stats: RunStats, signal: AbortSignal): Promise<Stop> {
    const { conversation, queue } = this;
    const { unattended } = this.options;
    const request: RequestEntry = {
      type: 'request',
      unattended,
      id: randomUUID(),
      at: new Date().toISOString(),
      ...input,
    };
    await conversation.refreshPrompt(signal);
    assertFits(conversation, request);
    this.#loop = new Loop(conversation, request, queue, stats, signal);
    return this.#loop.run(() => this.#ready(signal));
  }

  async #sendIdleRequests(signal: AbortSignal): Promise<void> {
    const { conversation, options } = this;
    await conversation.refreshPrompt(signal);
    // On another's server it would cost money, and send code before the user has asked for anything.
    if (options.model().remoteHost) return;
    await makeRoomAhead(conversation, signal);
    if (!conversation.pace.isBehind(conversation.tokens())) return;
    for (const extension of options.extensions) {
      const request = extension.idleRequest?.(conversation);
      if (!request || conversation.tokens(request) >= limitsFor(options.model().window).compactAt) continue;
      await streamReply(conversation, request, () => {}, signal);
    }
  }

  /** Waits for the idle work to end. The request needs it anyway, and an abort would cancel the model's loading. */
  async #ready(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (!this.#idleWork) return;
    const { conversation, options } = this;
    const waiting = new Waiting(options.emit, options.model(), { kind: 'reading', tokens: conversation.tokens() });
    await Promise.race([this.#idleWork, once(signal, 'abort')]);
    waiting.end();
    signal.throwIfAborted();
  }
}
