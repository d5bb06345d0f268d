import { setTimeout as sleep } from 'node:timers/promises';
import type { Activity, Emit } from '../../core/events.js';
import type { Model, ReplyChunk } from '../../core/model.js';

type Reading = Extract<Activity, { kind: 'reading' }>;

const SURPRISING_TOKENS = 500;
const POLL_MS = 400;
/** Some servers send nothing while a call is being written, so a silence this long is taken for that. */
const CALL_SILENCE_MS = 2500;

/** Says what a silent server is doing, from the start of a request to its end. */
export class Waiting {
  #kind: Activity['kind'] | undefined;
  #silence: NodeJS.Timeout | undefined;
  readonly #firstChunk = new AbortController();

  constructor(
    private readonly emit: Emit,
    model: Model,
    private readonly reading: Reading,
  ) {
    this.#read(reading);
    this.#watchLoading(model, reading).catch(() => {});
  }

  /** The server's own count replaces the estimate, and shows where it has less in its cache than it should. */
  progressed({ total, cached, done }: Extract<ReplyChunk, { type: 'progress' }>): void {
    const tokens = total - cached;
    const isSurprise = tokens > 2 * this.reading.tokens + SURPRISING_TOKENS;
    const lost = this.reading.lost ?? (isSurprise ? 'the server did not keep its cache' : undefined);
    clearTimeout(this.#silence);
    this.emit({ type: 'activity', activity: { kind: 'reading', tokens, done: done - cached, lost } });
  }

  heard(kind: 'thinking' | 'answering' | 'writing-call'): void {
    this.#firstChunk.abort();
    this.#show({ kind });
    this.#expectChunkIn(CALL_SILENCE_MS);
  }

  end(): void {
    this.#firstChunk.abort();
    clearTimeout(this.#silence);
  }

  #read(reading: Reading): void {
    this.#show(reading);
    if (reading.expectedMs !== undefined) this.#expectChunkIn(2 * reading.expectedMs + CALL_SILENCE_MS);
  }

  async #watchLoading(model: Model, reading: Reading): Promise<void> {
    const { signal } = this.#firstChunk;
    await sleep(POLL_MS, undefined, { signal });
    while (model.loaded && !(await model.loaded(signal))) {
      clearTimeout(this.#silence);
      this.#show({ kind: 'loading-model' });
      await sleep(POLL_MS, undefined, { signal });
    }
    if (this.#kind === 'loading-model') this.#read(reading);
  }

  #expectChunkIn(ms: number): void {
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.#show({ kind: 'writing-call' }), ms);
  }

  #show(activity: Activity): void {
    if (activity.kind !== this.#kind) this.emit({ type: 'activity', activity });
    this.#kind = activity.kind;
  }
}
