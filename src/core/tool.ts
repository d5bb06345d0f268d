import type { Image, ToolSchema } from './conversation.js';
import type { Effect } from './effect.js';
import type { TestRun } from './entry.js';

/**
 * A tool prepares, then runs, and the loop asks for approval in between.
 * Either step fails by throwing `UserError`, which the model receives as `Error: …`.
 */
export interface Tool extends ToolSchema {
  /** Comes from outside lcode: unknown arguments are kept, and it is withdrawn if the server rejects its schema. */
  external?: boolean;
  /** Makes the subject of a call, which is its first text argument, shorter for the screen. */
  shorten?(subject: string): string;
  /** Validates the arguments and works out the effect, changing nothing. */
  prepare(args: Record<string, unknown>): Promise<PreparedCall>;
}

export interface PreparedCall {
  effect: Effect;
  run(context: RunContext): Promise<ToolOutput>;
}

export interface ReadContext {
  /** Absent for an attachment. */
  callId?: string;
  /** lcode itself makes the call, so the model will not see the result. */
  isUnseen?: boolean;
  signal: AbortSignal;
  /** The characters that the window has room for. The loop cuts longer text, so only a tool that can page needs this. */
  maxChars: number;
  /** Checks an effect that shows only while running, such as a redirect. Throws `UserError` if it is refused. */
  permit(effect: Effect): Promise<void>;
}

export interface RunContext extends ReadContext {
  /** Shows output while the call runs. */
  progress(text: string): void;
}

export interface ToolOutput {
  /** For the model. */
  text: string;
  /** The outcome in a few words for the screen, such as "42 lines" or "exit 1". */
  summary: string;
  images?: Image[];
  /** A command's exit status; null when it was ended by a signal or a time-out. */
  exitCode?: number | null;
  tests?: TestRun;
  /** It only looked at work that is still going on. */
  polled?: boolean;
  /** The aids that repaired this call. */
  repairs?: string[];
}
