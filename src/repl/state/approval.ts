import type { Answer, Question } from '../../core/permission.js';
import { STEPS } from './composer.js';
import { type Editor, EMPTY_EDITOR, edit, unfold } from './editor.js';
import type { Key } from './key.js';

export interface Approval {
  kind: 'approval';
  question: Question;
  /** The first line of the diff or command that is in view. */
  scroll: number;
  /** Set while the user types why they refuse. */
  reason?: Editor;
}

/** The lines in view, and the lines in all. */
export interface Page {
  size: number;
  total: number;
}

/** Gives the answer, the next state, or nothing for a key that means nothing here. */
export function pressInApproval(approval: Approval, key: Key, page: Page): Answer | Approval | undefined {
  const { reason, question } = approval;
  const jumps: Record<string, number> = { ...STEPS, pageup: -page.size, pagedown: page.size };
  const jump = jumps[key.name];
  if (jump) return { ...approval, scroll: Math.max(0, Math.min(approval.scroll + jump, page.total - page.size)) };
  if (key.name === 'tab') return { ...approval, reason: reason ? undefined : EMPTY_EDITOR };
  if (reason) {
    if (key.name === 'enter') return { choice: 'no', reason: unfold(reason).trim() || undefined };
    return { ...approval, reason: key.name === 'escape' ? undefined : edit(reason, key) };
  }
  const letter = key.name === 'text' ? key.text?.toLowerCase() : undefined;
  if (letter === 'y') return { choice: 'yes' };
  if (letter === 'n') return { choice: 'no' };
  if (letter === 'a') return question.always ? { choice: 'always' } : approval;
  if (letter === 's' && question.canSave) return { choice: 'save' };
  return undefined;
}
