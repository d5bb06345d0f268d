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
  /** Asked after a request that is done. If it says so, the command runs by itself. */
  isDue?(session: Session): boolean;
  /** Runs between requests. A thrown `UserError` is shown as one line. */
  run(context: SlashContext): Promise<void> | void;
}

/** A name that goes on with a slash, as in `/etc/hosts`, is a path. */
const COMMAND = /^\/([^\s/]+)(?:\s+(.*))?$/s;

/** Nothing for text that does not have the form of a command. `command` is absent where none has that name. */
export function parseCommand(text: string, commands: readonly SlashCommand[]) {
  const [, name, argument = ''] = COMMAND.exec(text) ?? [];
  return name
    ? { name, argument, command: commands.find((one) => one.name.toLowerCase() === name.toLowerCase()) }
    : undefined;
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
  /** Has the user edit a text. Absent where there is no editor to open. */
  edit?(text: string): Promise<string>;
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
