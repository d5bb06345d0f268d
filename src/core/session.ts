import type { Attachment, Entry, Log, Outcome, UserInput } from './entry.js';
import type { Permissions } from './permission.js';
import type { SlashCommand } from './slash-command.js';

/** A conversation with its model, tools and permissions, as the faces drive it. What happens comes out as events. */
export interface Session {
  readonly project: string;
  readonly log: Log;
  readonly permissions: Permissions;
  /** The commands that features add. The list can grow while the session runs. */
  commands(): SlashCommand[];
  /** Names beside the project's files that can follow `@`. */
  mentionNames(): string[];
  /** What the `@names` in a text stand for. */
  attach(text: string, signal: AbortSignal): Promise<Attachment[]>;
  status(): SessionStatus;
  contextUse(signal: AbortSignal): Promise<ContextUse>;
  /** Loads the model and fills its cache in the background. */
  warmUp(): void;
  /** Takes one request to a stop. Never rejects. */
  request(input: UserInput, signal: AbortSignal): Promise<Outcome>;
  /** Hands input to the running request, for its next step. */
  queue(input: UserInput): void;
  /** Takes back the queued input that no step has used. */
  takeQueued(): UserInput[];
  /** Appends an entry and emits it. A `note` reaches the model with the next request. */
  record(entry: Entry): void;
  /** Runs the user's own command, and shares its output with the model. */
  runCommand(command: string, signal: AbortSignal): Promise<void>;
  compact(focus: string | undefined, signal: AbortSignal): Promise<void>;
  /** Goes on with another log, or with a new and empty one. */
  switchLog(log?: Log): void;
  reconfigure(change: { model?: string; context?: number; think?: boolean }, signal: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

export interface SessionStatus {
  model: string;
  /** Set when code is leaving this machine. */
  remoteHost?: string;
  sandbox?: string;
  /** Absent for a model that cannot think. */
  think?: boolean;
  window: number;
  usedTokens: number;
  tokensPerSecond?: number;
}

export interface ContextUse {
  window: number;
  /** The fill at which room is made. */
  compactAt: number;
  parts: { label: string; tokens: number }[];
}
