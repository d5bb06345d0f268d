import type { Emit } from '../core/events.js';
import type { Ask, Mode } from '../core/permission.js';
import type { Session } from '../core/session.js';

export interface ReplOptions {
  version: string;
  /** For the status bar. `model` and `mode` stand until the session is open. */
  folder: string;
  model?: string;
  mode: Mode;
  showThinking: boolean;
  historyPath: string;
  /** What to start on: a task for the model, or else a command such as `/resume`. */
  task?: string;
  command?: string;
  /** Called after the first frame, so that the user can type while it connects. */
  open(frontend: { onEvent: Emit; onApproval: Ask; signal: AbortSignal }): Promise<Session>;
  /** The project's files, for completing `@`. */
  listFiles(): Promise<string[]>;
}
