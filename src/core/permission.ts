import type { Effect } from './effect.js';

export const MODES = ['read-only', 'plan', 'ask', 'auto-edit', 'yolo'] as const;
export type Mode = (typeof MODES)[number];

/** What the user is asked. */
export interface Question {
  /** The call that it is about. Absent for an attachment. */
  callId?: string;
  effect: Effect;
  /** Why lcode asks, as a short sentence. */
  reason: string;
  /** What "always" would cover. Absent where it is not offered. */
  always?: string;
  /** Whether that can also be kept for later sessions in this project. */
  canSave?: boolean;
}

export type Answer = { choice: 'yes' | 'always' | 'save' } | { choice: 'no'; reason?: string };

/** Why lcode itself makes some calls. One yes covers all the calls that share this object and need the same grants. */
export interface Purpose {
  /** Ends the sentence "lcode wants this…". */
  readonly text: string;
}

/** Puts a question to the user. Rejects on an abort. */
export type Ask = (question: Question, signal: AbortSignal) => Promise<Answer>;

export type Ruling =
  | { allowed: true; by: 'policy' | 'user' }
  /** `reason` goes to the model. `nobody`: it would have asked, with nobody there. */
  | { allowed: false; by: 'policy' | 'user' | 'nobody'; reason: string };

/** A session's permissions: its mode, its rules, and what the user has granted so far. */
export interface Permissions {
  mode: Mode;
  /** Decides, asking the user where it must. */
  check(effect: Effect, signal: AbortSignal, callId?: string, purpose?: Purpose): Promise<Ruling>;
  /** Whether `check` would allow it without a question. */
  allowsUnasked(effect: Effect): Promise<boolean>;
  /** Asks about a risk that shows only after `check`. No mode or rule answers it. */
  confirm(question: Question, signal: AbortSignal): Promise<Ruling>;
  /** The rules and grants in force, a line each. */
  describe(): string[];
  /** Withdraws every "always", the saved ones too. */
  revokeGrants(): void;
}
