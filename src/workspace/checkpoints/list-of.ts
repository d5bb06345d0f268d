import { oneLine } from '../../core/text.js';

/** Such as "a, b, c and 40 more", on one line. */
export function listOf(items: readonly string[], most = 8): string {
  const shown = items.slice(0, most).map((item) => oneLine(item.toWellFormed(), 200));
  return shown.join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');
}
