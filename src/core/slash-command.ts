import type { UserInput } from './entry.js';
import type { Session } from './session.js';

export interface SlashCommand {
  /** Without the slash. */
  name: string;
  /** Such as `[focus]`. */
  argumentHint?: string;
  summary: string;
  /** Runs at once, even during a request. Such a command opens no picker and leaves the session alone. */
  anytime?: boolean;
  /** Runs between requests. A thrown `UserError` is shown as one line. */
  run(context: SlashContext): Promise<void> | void;
}

export interface SlashContext {
  argument: string;
  session: Session;
  ui: Ui;
  signal: AbortSignal;
}

/** What a command can do on the screen. Text is plain: the screen makes it safe. */
export interface Ui {
  print(text: string): void;
  /** Prints a unified diff, in colour. */
  printDiff(diff: string): void;
  /** Gives nothing when the user backs out. */
  pick<T>(title: string, choices: Choice<T>[]): Promise<T | undefined>;
  confirm(question: string): Promise<boolean>;
  /** Starts a request once the command has ended. */
  submit(input: UserInput): void;
  /** Puts text in the input line. */
  setDraft(text: string): void;
  exit(): void;
}

export interface Choice<T> {
  label: string;
  detail?: string;
  value: T;
}
