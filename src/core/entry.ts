import type { Image, ToolCall, ToolSchema } from './conversation.js';
import type { Usage } from './model.js';

/**
 * The log is the state: the model's messages and the screen's transcript are both derived from it.
 * Entries are stored as they are, so a change here is a change of the session format.
 */
export type Entry =
  | PromptEntry
  | RequestEntry
  | ReplyEntry
  | ResultEntry
  | NoteEntry
  | CompactionEntry
  | StopEntry
  | RewindEntry
  | TitleEntry
  | PlanEntry;

/** The system prompt and tools from here on, stored so that a resumed session sends the same bytes. */
export interface PromptEntry {
  type: 'prompt';
  system: string;
  tools: ToolSchema[];
  /** The window that it was made for. Absent in sessions of the first release. */
  window?: number;
}

export interface UserInput {
  /** What the user typed. */
  text: string;
  /** What the model gets after it: piped input, files, resources. */
  attachments?: Attachment[];
}

export interface Attachment {
  name: string;
  text: string;
  images?: Image[];
}

export interface RequestEntry extends UserInput {
  type: 'request';
  /** There was nobody to ask, as with `-p`. */
  unattended?: true;
  id: string;
  /** An ISO 8601 time. */
  at: string;
}

export interface ReplyEntry {
  type: 'reply';
  text: string;
  thinking?: string;
  calls: ToolCall[];
  providerState?: unknown;
}

export interface ResultEntry {
  type: 'result';
  callId: string;
  name: string;
  /** For the model. */
  text: string;
  images?: Image[];
  /** For the screen: what the call was about (a path, a command), and how it went. */
  subject: string;
  summary: string;
  outcome: 'ok' | 'failed' | 'refused' | 'interrupted';
  diff?: string;
  exitCode?: number | null;
  /** The files that it changed, relative to the project. */
  changed?: string[];
  tests?: TestRun;
}

/** What the test runners in a command said, by their own exit statuses. */
export interface TestRun {
  passed: boolean;
  /** The names of the tests that failed, where the runner is known. */
  failed?: string[];
  /** The command went on to do more, so what it changed may be untested. */
  followed?: true;
}

/** Something said to the model between replies: by lcode, or by the user while it works. */
export interface NoteEntry extends UserInput {
  type: 'note';
  from: 'lcode' | 'user';
}

/** Makes room. Counts are of the entries in force, which are those that no rewind has taken back. */
export interface CompactionEntry {
  type: 'compaction';
  /** The entries before this index lose their tool output. */
  pruneBefore: number;
  /** The entries before `before` are replaced by `text`, all but the request that they end in. */
  summary?: { text: string; before: number };
  tokensBefore: number;
  tokensAfter: number;
}

export interface StopEntry extends Outcome {
  type: 'stop';
}

/** Takes back a request and all that followed it. */
export interface RewindEntry {
  type: 'rewind';
  requestId: string;
}

export interface TitleEntry {
  type: 'title';
  title: string;
}

/** The approved plan, as far as it has got. */
export interface PlanEntry {
  type: 'plan';
  steps: { text: string; done: boolean }[];
}

export type StopStatus = 'done' | 'error' | 'max_steps' | 'stuck' | 'interrupted';

/** How a request ended, from lcode's own record and not from the model's claims. */
export interface Outcome {
  status: StopStatus;
  /** The model's final answer. */
  text: string;
  /** Why it stopped short, when it did. */
  reason?: string;
  filesChanged: string[];
  commands: { command: string; exitCode: number | null }[];
  /** As of the last change. Absent in sessions of the first release. */
  tests?: 'passed' | 'failed' | 'not_run';
  /** Absent in sessions of the first release. */
  refused?: { tool: string; subject: string; reason: string }[];
  usage: Usage;
  steps: number;
  toolErrors: number;
  /** The aid's name for each repair that one made. */
  mended: string[];
  /** Less the waits for an approval. */
  elapsedMs: number;
}

export interface Log {
  readonly id: string;
  /** Everything appended, rewinds and what they took back included. */
  readonly entries: readonly Entry[];
  /** Never throws: a log that cannot be stored says so once and carries on in memory. */
  append(entry: Entry): void;
  close(): void;
}

/** The entries that no rewind has taken back. */
export function entriesInForce(entries: readonly Entry[]): Entry[] {
  const kept: Entry[] = [];
  for (const entry of entries) {
    if (entry.type !== 'rewind') kept.push(entry);
    else {
      const index = kept.findLastIndex((other) => other.type === 'request' && other.id === entry.requestId);
      if (index >= 0) kept.length = index;
    }
  }
  return kept;
}
