import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, renameSync, rmSync, statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../core/errors.js';
import { type Emit, warning } from '../../core/events.js';
import type { ChatRequest, Model, ReplyChunk } from '../../core/model.js';
import { count, GIB } from '../../core/text.js';
import { rootOf } from '../http/endpoint.js';
import { exchange } from '../http/transport.js';
import type { OwnServer } from './server.js';

/** For all conversations and models together, and never more than half of what the disk has free. */
const MAX_BYTES = 16 * GIB;
const SAVE_TIMEOUT_MS = 8000;
/** A prompt this short is read again about as soon as it is saved. */
const FEWEST_TOKENS = 200;

const digest = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 12);

/** Keeps the server's cache on disk between its runs, a file for each conversation. */
export class SavedCache {
  readonly #restored = new Set<string>();
  /** The conversation that the server holds, unless it was last asked something on the side. */
  #held?: { name: string; tokens: number };

  constructor(
    private readonly server: OwnServer,
    private readonly emit: Emit,
    private readonly maxBytes = MAX_BYTES,
  ) {}

  /** A model's `chat`, which first restores what is saved of a conversation that it has not met yet. */
  async *chat(model: Model, request: ChatRequest, signal: AbortSignal): AsyncGenerator<ReplyChunk> {
    const { system, tools, messages, think, format } = request;
    const prompt = digest([this.server.cacheKey, system, tools, think]);
    const name = `${prompt}-${digest(messages[0]?.content ?? '')}.bin`;
    const isConversation = tools.length > 0 || format !== undefined;
    let expected = isConversation ? await this.#restore(prompt, name, messages.length > 1, signal) : 0;
    this.#held = undefined;
    for await (const chunk of model.chat(request, signal)) {
      if (chunk.type === 'progress') {
        if (chunk.cached < Math.min(expected, chunk.total) / 2) this.#reportMiss(name, chunk.total - chunk.cached);
        expected = 0;
        if (isConversation) this.#held = { name, tokens: chunk.done };
      }
      // A warm-up holds the project's prompt alone, which any later session can start from.
      if (chunk.type === 'end' && messages.length === 1 && request.maxTokens === 1) await this.save();
      yield chunk;
    }
  }

  /** It only saves time, so a failure is passed over. */
  async save(): Promise<void> {
    const held = this.#held;
    this.#held = undefined;
    if (!held || held.tokens < FEWEST_TOKENS) return;
    const draft = join(this.server.cacheFolder, `${process.pid}.part`);
    try {
      await this.#slot('save', `${process.pid}.part`, AbortSignal.timeout(SAVE_TIMEOUT_MS));
      chmodSync(draft, 0o600);
      renameSync(draft, join(this.server.cacheFolder, held.name));
    } catch {
      rmSync(draft, { force: true });
    }
    attempt(() => this.#prune());
  }

  /** Gives the tokens that should now be cached, where the file is this very conversation's. */
  async #restore(prompt: string, name: string, isUnderWay: boolean, signal: AbortSignal): Promise<number> {
    if (this.#restored.has(name)) return 0;
    // Once the server has read this prompt, another conversation's file could only take from what it holds.
    const alike = this.#restored.has(prompt) ? [] : this.#files().filter((file) => file.name.startsWith(prompt));
    this.#restored.add(name).add(prompt);
    const own = isUnderWay ? this.#files().find((file) => file.name === name) : undefined;
    const file = own ?? alike.sort((a, b) => a.size - b.size)[0];
    if (!file) return 0;
    const answer = await this.#slot('restore', file.name, signal).catch(() => {
      signal.throwIfAborted();
      rmSync(join(this.server.cacheFolder, file.name), { force: true });
    });
    return own ? (answer?.n_restored ?? Infinity) : 0;
  }

  #reportMiss(name: string, tokens: number): void {
    rmSync(join(this.server.cacheFolder, name), { force: true });
    this.emit(warning(`The server could not use the saved cache, so it reads ${count(tokens, 'token')} again.`));
  }

  #slot(action: 'save' | 'restore', filename: string, signal: AbortSignal): Promise<{ n_restored?: number }> {
    const endpoint = this.server.endpoint();
    return exchange(endpoint, `${rootOf(endpoint)}/slots/0?action=${action}`, signal, { filename });
  }

  /** The newest first. */
  #files(): { name: string; size: number; mtimeMs: number }[] {
    const folder = this.server.cacheFolder;
    const files = (attempt(() => readdirSync(folder)) ?? []).flatMap((name) => {
      const stats = statSync(join(folder, name), { throwIfNoEntry: false });
      return stats ? [{ name, size: stats.size, mtimeMs: stats.mtimeMs }] : [];
    });
    return files.sort((a, b) => b.mtimeMs - a.mtimeMs);
  }

  #prune(): void {
    const files = this.#files();
    const { bavail, bsize } = statfsSync(this.server.cacheFolder);
    let room = Math.min(this.maxBytes, files.reduce((sum, { size }) => sum + size, bavail * bsize) / 2);
    for (const { name, size } of files) {
      if (size <= room) room -= size;
      else rmSync(join(this.server.cacheFolder, name), { force: true });
    }
  }
}
