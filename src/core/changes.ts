import type { Effect } from './effect.js';
import type { RequestEntry } from './entry.js';

export interface WatchContext {
  signal: AbortSignal;
  /** Asks the user, in every mode, and throws on a no. `always` is what an answer of "always" would cover. */
  confirm(reason: string, always?: string): Promise<void>;
}

/** Watches a request's calls, so that what they change is known and can be taken back. */
export interface ChangeTracker {
  /** What the model should be told before the next request, such as an undo from another terminal. Given once. */
  takeNews?(): string | undefined;
  /** Returns at once: slow groundwork runs beside the model's first reply. */
  beginRequest(request: RequestEntry): void;
  /** Call before an effect, and what it returns after it. That gives the changed paths, relative to the project. */
  watch(effect: Effect, context: WatchContext): Promise<() => Promise<string[]>>;
  endRequest(): Promise<void>;
}
