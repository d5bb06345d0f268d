import type { Usage } from '../../core/model.js';

/** Below this, the time of a read is mostly the server's overhead. */
const FEWEST_TELLING_TOKENS = 100;

/** How fast the model reads and writes, and how much of the next prompt the server should still have. */
export class Pace {
  tokensPerSecond: number | undefined;
  #readMsPerToken: number | undefined;
  #cachedTokens = 0;
  /** Why the server has less of the prompt than it had. */
  #lost: string | undefined;

  toRead(promptTokens: number): { tokens: number; expectedMs?: number; lost?: string } {
    const tokens = Math.max(0, promptTokens - this.#cachedTokens);
    const expectedMs = this.#readMsPerToken && Math.round(tokens * this.#readMsPerToken);
    return { tokens, expectedMs, lost: this.#lost };
  }

  measure({ inputTokens, outputTokens, readMs, writeMs }: Usage): void {
    const read = inputTokens - this.#cachedTokens;
    // The slowest recent rate: a fast one only means that the server had more in its cache than we knew.
    if (read >= FEWEST_TELLING_TOKENS && readMs) {
      this.#readMsPerToken = Math.max(readMs / read, (this.#readMsPerToken ?? 0) * 0.7);
    }
    if (outputTokens > 1 && writeMs) this.tokensPerSecond = (outputTokens * 1000) / writeMs;
    this.#cachedTokens = inputTokens + outputTokens;
    this.#lost = undefined;
  }

  /** Whether enough is unread to be worth a request of its own. */
  isBehind(promptTokens: number): boolean {
    return this.#cachedTokens === 0 || promptTokens - this.#cachedTokens > FEWEST_TELLING_TOKENS;
  }

  /** The prompt was rewritten after this many tokens. */
  rewritten(keptTokens: number, why: string): void {
    if (this.#cachedTokens - keptTokens > FEWEST_TELLING_TOKENS) this.#lost = why;
    this.#cachedTokens = Math.min(this.#cachedTokens, keptTokens);
  }
}
