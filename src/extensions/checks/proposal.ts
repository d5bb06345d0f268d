import type { ChatRequest } from '../../core/model.js';
import type { Candidate, IsEnough } from './candidate.js';
import type { Contents } from './rollback.js';

/** Asks the model outside the conversation, with no tools and no reasoning. Nothing comes back once no more may be asked. */
export type Ask = (request: Omit<ChatRequest, 'tools' | 'think'>, isEnough: IsEnough) => Promise<string | undefined>;

export interface Proposal extends Candidate {
  /** What the user is told if it passes. */
  answer: string;
}

/** A way of asking for fixes. */
export interface Form {
  /** For the screen. */
  label: string;
  /** Makes one try. The next fix is asked for only once the last has been judged. */
  propose(): AsyncGenerator<Proposal>;
}

export interface Asking {
  ask: Ask;
  task: string;
  /** The files as the model's own attempt left them. */
  own: Contents;
  /** False for a fix that was proposed before, in any form. */
  isNew(candidate: Candidate): boolean;
}
