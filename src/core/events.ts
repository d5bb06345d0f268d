import type { Entry } from './entry.js';

/** All that a frontend learns of a session. Text in it is not yet safe for a terminal. */
export type AgentEvent =
  | { type: 'entry'; entry: Entry }
  /** The answer as it streams, less any call markup. A `reply` entry or a `discard` follows. */
  | { type: 'text'; text: string }
  | { type: 'thinking'; text: string }
  /** What has streamed since the last entry will not be kept. */
  | { type: 'discard' }
  /** Output of the running call. */
  | { type: 'output'; callId: string; text: string }
  | { type: 'activity'; activity: Activity }
  | { type: 'notice'; level: 'info' | 'warning'; text: string }
  /** Another conversation took this one's place: draw it from these entries. */
  | { type: 'reset'; entries: readonly Entry[] };

/** What the user is waiting for. It lasts until the next activity. */
export type Activity =
  | { kind: 'idle' }
  | { kind: 'starting-server' }
  | { kind: 'loading-model' }
  /** `tokens` is the part of the prompt that the server should not have in its cache. */
  | {
      kind: 'reading';
      tokens: number;
      expectedMs?: number;
      /** How many of them have been read, where the server tells. */
      done?: number;
      /** Why some of them are read a second time. */
      lost?: string;
    }
  | { kind: 'thinking' }
  | { kind: 'answering' }
  | { kind: 'writing-call' }
  | { kind: 'running'; callId: string; tool: string; subject: string }
  | { kind: 'compacting' }
  | { kind: 'retrying'; reason: string; attempt: number; waitMs: number };

export type Emit = (event: AgentEvent) => void;

export const info = (text: string): AgentEvent => ({ type: 'notice', level: 'info', text });
export const warning = (text: string): AgentEvent => ({ type: 'notice', level: 'warning', text });
export const IDLE: AgentEvent = { type: 'activity', activity: { kind: 'idle' } };
