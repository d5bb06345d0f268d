import type { ToolSchema } from '../../core/conversation.js';
import { Splitter } from './splitter.js';

/**
 * Lets through the part of a streaming reply that is safe to show. What it gives always adds up to a start of the
 * reply: it stops for good at a call's own tokens, and holds a bare call until prose after it shows it to be a quote.
 */
export function createMarkupFilter(tools: readonly ToolSchema[]): { push(text: string): string } {
  const splitter = new Splitter(tools);
  let held = '';
  let isStopped = false;
  return {
    push(text) {
      if (isStopped) return '';
      let shown = '';
      for (const piece of splitter.push(text)) {
        isStopped = piece.kind === 'markup' && (piece.marked || piece.calls === 'broken');
        if (isStopped) break;
        if (piece.kind === 'markup' || (held && !piece.text.trim())) held += piece.text;
        else [shown, held] = [shown + held + piece.text, ''];
      }
      return shown;
    },
  };
}
