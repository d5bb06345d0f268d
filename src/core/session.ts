import type { Attachment, Entry, Outcome, PlanEntry, UserInput } from './entry.js';
import type { Permissions } from './permission.js';
import type { SlashCommand } from './slash-command.js';
import type { Think } from './thinking.js';

/** A conversation with its model, tools and permissions. What happens comes out as events. It does one thing at a time. */
export interface Session {
  /** What `resume` takes. */
  readonly id: string;
  readonly project: string;
  /** The whole log, rewinds and what they took back included. */
  readonly entries: readonly Entry[];
  readonly permissions: Permissions;
  /** Takes one request to a stop; a failure is an outcome too. Plain text gets its attachments first. */
  send(input: string | UserInput, signal?: AbortSignal): Promise<Outcome>;
  /** Interrupts the work in hand. */
  abort(): void;
  /** Stops the running command, or has a reasoning model answer now, and lets the request go on. */
  skip(): void;
  /** Hands input to the running request, for its next step. */
  queue(input: UserInput): void;
  /** Takes back the queued input that no step has used. */
  takeQueued(): UserInput[];
  /** The files and resources that a text names. */
  attach(text: string, signal: AbortSignal): Promise<Attachment[]>;
  /** Takes back the last request's file changes. Gives nothing where a conflict stopped it, as one does by default. */
  undo(onConflict?: OnConflict): Promise<Reverted | undefined>;
  redo(onConflict?: OnConflict): Promise<Reverted | undefined>;
  /** The present point between two requests. */
  mark(): Mark;
  /** Takes back the requests since a mark. Gives nothing, and changes nothing, where a conflict stopped it. */
  restore(mark: Mark, options?: RestoreOptions): Promise<Reverted | undefined>;
  /** A second session with the conversation up to now or to a mark. Both work on the same files. */
  fork(mark?: Mark): Promise<Session>;
  /** Goes on with a stored conversation, or with a new and empty one. */
  switchTo(id?: string): void;
  /** Appends an entry and emits it. A `note` reaches the model with the next request. */
  record(entry: Entry): void;
  /** Runs the user's own command, and shares its output with the model. */
  runCommand(command: string, signal?: AbortSignal): Promise<void>;
  compact(focus?: string, signal?: AbortSignal): Promise<void>;
  /** Gets ready for the next request in the background: loads the model, makes room, and fills the server's cache. */
  warmUp(): void;
  /** The commands that extensions add. The list can grow while the session runs. */
  commands(): SlashCommand[];
  /** Names beside the project's files that can follow `@`. */
  mentionNames(): string[];
  status(): SessionStatus;
  contextUse(signal: AbortSignal): Promise<ContextUse>;
  /** The models that the server has. */
  listModels(signal: AbortSignal): Promise<ListedModel[]>;
  /** A change that fails leaves all as it was. */
  reconfigure(change: ModelChange, signal: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

export type ModelChange = { model?: string; context?: number | string; think?: boolean | string };

export interface Mark {
  readonly session: string;
  /** An index into `entries`. */
  readonly position: number;
}

export interface RestoreOptions {
  /** Both are true by default. */
  files?: boolean;
  conversation?: boolean;
  onConflict?: OnConflict;
}

/** A file that may hold the user's work. */
export interface Conflict {
  path: string;
  why: string;
}

/** What to do with such files, or a way to ask. An answer of nothing leaves every file as it is. */
export type OnConflict = 'keep' | 'overwrite' | ((conflicts: Conflict[]) => Promise<'keep' | 'overwrite' | undefined>);

export interface Reverted {
  /** Files only, not folders. */
  written: string[];
  removed: string[];
  /** Left as they are, since they may hold the user's work. */
  kept: string[];
  /** What has no checkpoint, in words. */
  uncovered: string[];
  /** All of that for the user, with the way to what was replaced. */
  message: string;
}

export interface ListedModel {
  name: string;
  /** Such as "6.6 GB · 128k · GPU". */
  detail?: string;
  inUse: boolean;
}

export interface SessionStatus {
  model: string;
  /** Set when code is leaving this machine. */
  remoteHost?: string;
  sandbox?: string;
  /** Absent for a model that cannot think. */
  think?: Think;
  window: number;
  usedTokens: number;
  tokensPerSecond?: number;
  /** Of the plan that is being carried out. */
  checklist?: PlanEntry['steps'];
}

export interface ContextUse {
  window: number;
  /** The fill at which room is made. */
  compactAt: number;
  parts: { label: string; tokens: number }[];
}
