import type { Config } from '../config/load.js';
import { UsageError, UserError } from '../core/errors.js';
import type { Conflict } from '../core/session.js';
import { count, oneLine, timeAgo } from '../core/text.js';
import { copyOut, replacedBy } from '../extensions/undo/checkpoints/recover.js';
import { describeConflicts, listOf } from '../extensions/undo/checkpoints/report.js';
import { type Direction, restoreLast } from '../extensions/undo/checkpoints/restore.js';
import { openStore } from '../extensions/undo/checkpoints/store.js';
import { announce } from '../extensions/undo/revert.js';
import { SessionStore } from '../session/store.js';

const MAX_LISTED = 30;

interface UndoOptions {
  /** Overwrites what may be the user's work. */
  force?: boolean;
  /** Leaves that as it is, and restores the rest. */
  keep?: boolean;
}

/** `lcode undo` and `lcode redo`. */
export async function undoCommand(direction: Direction, config: Config, options: UndoOptions): Promise<number> {
  const resolve = options.force ? 'overwrite' : options.keep ? 'keep' : refuse;
  const restored = await restoreLast(openStore(config), direction, resolve);
  if (!restored) {
    throw new UserError(`Nothing was changed. Add --keep to ${direction} the rest, or --force to overwrite these too.`);
  }
  console.log(announce(restored, new SessionStore(config.paths.state, config.project, console.error)).message);
  return restored.kept.length + restored.uncovered.length > 0 ? 1 : 0;
}

async function refuse(conflicts: Conflict[]): Promise<undefined> {
  console.error(describeConflicts(conflicts));
}

/** `lcode recover`: lists the steps that replaced files, or writes out what one of them replaced. */
export async function recoverCommand(config: Config, wanted?: string): Promise<number> {
  const store = openStore(config);
  const steps = store.steps().filter(({ changes }) => replacedBy(changes).length > 0);
  if (wanted === undefined) {
    const lines = steps.slice(-MAX_LISTED).map((step) => {
      const paths = replacedBy(step.changes).map(({ path }) => path);
      const what = step.type === 'request' ? `"${step.title}"` : step.type;
      return `${String(step.number).padStart(4)}  ${what}, ${timeAgo(new Date(step.at))}: ${listOf(paths, 4)}`;
    });
    const advice = 'To get the files as they were before one of these: lcode recover NUMBER';
    console.log(lines.length > 0 ? [...lines, '', advice].join('\n') : 'No file of this folder has been replaced.');
    return 0;
  }
  const step = steps.find(({ number }) => String(number) === wanted);
  const copies = step && copyOut(store, step.number, step.changes);
  if (!copies)
    throw new UsageError(`No step ${oneLine(wanted)} holds saved files. \`lcode recover\` lists those that do.`);
  console.log(`Saved ${count(copies.paths.length, 'file')} (${listOf(copies.paths)}) in ${copies.folder}`);
  return 0;
}
