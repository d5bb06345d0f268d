import type { Config } from '../config/load.js';
import { UsageError, UserError } from '../core/errors.js';
import { describeConflicts, describeRestored } from '../workspace/checkpoints/report.js';
import { type Conflict, type Resolve, redo, undo } from '../workspace/checkpoints/restore.js';
import { lastApplied, lastUndo } from '../workspace/checkpoints/timeline.js';
import { openArchive, tellSessions } from './session/history/archive.js';

interface UndoOptions {
  /** Overwrites what may be the user's work. */
  force?: boolean;
  /** Leaves that as it is, and restores the rest. */
  keep?: boolean;
}

/** `lcode undo` and `lcode redo`. */
export async function undoCommand(direction: 'undo' | 'redo', config: Config, options: UndoOptions): Promise<number> {
  if (options.force && options.keep) throw new UsageError('Give either --force or --keep, not both.');
  const archive = openArchive(config, console.error);
  const resolve: Resolve = options.force ? 'overwrite' : options.keep ? 'keep' : refuse;
  const restored = await (direction === 'undo'
    ? undo(archive.store, (timeline) => [lastApplied(timeline)], resolve)
    : redo(archive.store, lastUndo, resolve));
  if (!restored) {
    throw new UserError(`Nothing was changed. Add --keep to ${direction} the rest, or --force to overwrite these too.`);
  }
  console.log(describeRestored(restored));
  tellSessions(archive, restored);
  return restored.uncovered.length > 0 ? 1 : 0;
}

async function refuse(conflicts: Conflict[]): Promise<undefined> {
  console.error(describeConflicts(conflicts));
}
