import type { Effect } from './effect.js';
import type { RequestEntry } from './entry.js';

/** Watches a request's calls, so that what they change is known and can be taken back. */
export interface ChangeTracker {
  /** What the model should be told before the next request, such as an undo from another terminal. Given once. */
  takeNews?(): string | undefined;
  /** Returns at once: slow groundwork runs beside the model's first reply. */
  beginRequest(request: RequestEntry): void;
  /** Call before an effect, and what it returns after it. That gives the changed paths, relative to the project. */
  watch(effect: Effect, signal: AbortSignal): Promise<() => Promise<string[]>>;
  endRequest(): Promise<void>;
}
