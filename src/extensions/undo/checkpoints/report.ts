import type { Conflict } from '../../../core/session.js';
import { oneLine } from '../../../core/text.js';
import type { Restored } from './restore.js';

const MAX_CONFLICTS_SHOWN = 30;

export function describeConflicts(conflicts: Conflict[]): string {
  const lines = conflicts.slice(0, MAX_CONFLICTS_SHOWN).map(({ path, why }) => `  ${listOf([path])}: ${listOf([why])}`);
  if (conflicts.length > lines.length) lines.push(`  and ${conflicts.length - lines.length} more`);
  return ['These may hold work of yours:', ...lines].join('\n');
}

/** For the user. */
export function describeRestored(restored: Restored): string {
  const { direction, requests, kept, uncovered, savedIn, backup } = restored;
  const titles = listOf(requests.map(({ title }) => `"${title}"`));
  return [
    `${direction === 'undo' ? 'Undid' : 'Redid'} ${titles}: ${filesOf(restored) || 'no file changed'}.`,
    kept.length > 0 &&
      `Left as they are, since they may hold your work: ${listOf(kept)}. To ${direction} those too: lcode ${direction} --force`,
    uncovered.length > 0 && `Not covered: ${listOf(uncovered)}.`,
    savedIn && `What this replaced is saved: lcode recover ${savedIn}`,
    backup && `Your versions of what was overwritten are in ${backup}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** For the model, whose picture of the files is now out of date. Nothing, where none changed. */
export function noteOnRestored(restored: Restored): string | undefined {
  const files = filesOf(restored);
  const action = restored.direction === 'undo' ? 'undid your changes' : 'brought back the changes that were undone';
  return files ? `The user ${action}: ${files}. Read a file again before you edit it.` : undefined;
}

function filesOf({ written, removed }: Restored): string {
  const parts = [
    written.length > 0 && `restored ${listOf(written)}`,
    removed.length > 0 && `removed ${listOf(removed)}`,
  ];
  return parts.filter(Boolean).join('; ');
}

/** Such as "a, b, c and 40 more", on one line. */
export function listOf(items: readonly string[], most = 8): string {
  const shown = items.slice(0, most).map((item) => oneLine(item.toWellFormed(), 200));
  return shown.join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');
}
