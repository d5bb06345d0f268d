import type { ToolSchema } from '../../core/conversation.js';
import { Splitter } from './splitter.js';

/** Longer undecided text is read again only once it has grown by a quarter, which keeps the work linear. */
const ALWAYS_REREAD = 256;

/**
 * Lets through the part of a streaming reply that is safe to show. What it gives always adds up to a start of the
 * reply: it stops for good at a call's own tokens, and holds a bare call until prose after it shows it to be a quote.
 */
export function createMarkupFilter(tools: readonly ToolSchema[]): { push(text: string): string } {
  const splitter = new Splitter(tools);
  let undecided = '';
  let lastRead = 0;
  let held = '';
  let isStopped = false;
  return {
    push(text) {
      if (isStopped) return '';
      undecided += text;
      if (lastRead > ALWAYS_REREAD && undecided.length < lastRead * 1.25) return '';
      const { pieces, rest } = splitter.split(undecided, false);
      undecided = rest;
      lastRead = rest.length;
      let shown = '';
      for (const piece of pieces) {
        isStopped = piece.kind === 'markup' && (piece.marked || piece.calls === 'broken');
        if (isStopped) break;
        if (piece.kind === 'markup' || (held && !piece.text.trim())) held += piece.text;
        else [shown, held] = [shown + held + piece.text, ''];
      }
      return shown;
    },
  };
}
