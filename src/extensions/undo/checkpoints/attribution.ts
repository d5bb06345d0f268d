// No system tells who wrote a file. This works out which changes may have been the user's, and not a call's.
import type { Stats } from 'node:fs';
import { oneLine } from '../../../core/text.js';
import { type Change, differs, isAtOrUnder, touchesFile } from './change.js';
import type { Differences } from './differences.js';
import { directStats } from './disk.js';
import type { Forecast, Target } from './forecast.js';
import type { StoreOptions } from './store.js';

/** What changed during a call this brief is taken for its work. During a longer one, the user may well have saved. */
const BRIEF_MS = 1000;
/** File clocks lag behind ours by up to a tick. */
const CLOCK_LAG_MS = 25;
const AFTER_KILL = 'may have changed after lcode was stopped';

export interface Clock {
  now(): number;
  /** One of a file's dates, as this clock would have told it. */
  ofFile(ms: number): number;
}

export const SYSTEM_CLOCK: Clock = { now: Date.now, ofFile: (ms) => ms };

type Site = Pick<StoreOptions, 'project' | 'clock'>;

export interface CommandRun extends Forecast {
  command: string;
  startedMs: number;
  /** Absent when lcode was killed while it ran. */
  endedMs?: number;
}

/** The changes, each with its `doubt` where undo must not take it back unasked. */
export function withDoubts({ changes, lost }: Differences, run: CommandRun, site: Site): Change[] {
  const replaced = new Set(changes.map(({ before }) => before.kind === 'file' && before.hash));
  const judged = changes.map((change) => {
    const { path, before, after } = change;
    if (!touchesFile(change) || !differs(change)) return change;
    const stats = directStats(site.project, path);
    const isNewContent = after.kind === 'file' && !replaced.has(after.hash) && before.kind === 'absent';
    if (isNewContent && stats && site.clock.ofFile(stats.birthtimeMs || stats.mtimeMs) < run.startedMs - CLOCK_LAG_MS) {
      return { ...change, doubt: 'moved here from a place that has no checkpoint' };
    }
    if (isNewContent && lost) return { ...change, doubt: `may hold the only copy of ${oneLine(lost)}` };
    return { ...change, doubt: doubtAbout(change, stats, run, site) };
  });
  // A write to one hard link is a write to them all.
  const inodeOf = ({ before, after }: Change) =>
    before.kind === 'file' && after.kind === 'file' && before.inode === after.inode ? before.inode : undefined;
  const written = new Set(judged.flatMap((change) => (change.doubt ? [] : (inodeOf(change) ?? []))));
  return judged.map((change) => (written.has(inodeOf(change) ?? 0) ? { ...change, doubt: undefined } : change));
}

/** For a write that lcode did not live to see the end of. */
export function doubtAfterKill(path: string, startedMs: number, { project, clock }: Site): string | undefined {
  const stats = directStats(project, path);
  return stats && clock.ofFile(stats.ctimeMs) >= startedMs + BRIEF_MS ? AFTER_KILL : undefined;
}

function doubtAbout(change: Change, stats: Stats | undefined, run: CommandRun, site: Site): string | undefined {
  const { command, startedMs, endedMs, complete } = run;
  const naming = run.targets.filter(({ path, recursive }) =>
    recursive ? isAtOrUnder(path, change.path) : path === change.path,
  );
  const target = naming.findLast((one) => explains(one, change, stats));
  if (endedMs === undefined) return target ? doubtAfterKill(change.path, startedMs, site) : AFTER_KILL;
  const changedMs = stats ? site.clock.ofFile(stats.ctimeMs) : startedMs;
  // Taking the trees takes time too. A file that only moved along with its folder keeps its old date.
  const isEarly = changedMs < startedMs - CLOCK_LAG_MS && change.before.kind !== 'absent';
  const isLate = changedMs > endedMs + CLOCK_LAG_MS;
  const isPlain = target && (target.hasLastWord || changedMs < startedMs + BRIEF_MS);
  const isSure =
    !isEarly && !isLate && (isPlain || ((naming.length > 0 || !complete) && endedMs - startedMs < BRIEF_MS));
  return isSure ? undefined : `changed around the time that \`${oneLine(command, 40)}\` ran`;
}

function explains({ action }: Target, { before, after }: Change, stats: Stats | undefined): boolean {
  if (action === 'overwrites') return true;
  if (action !== 'touches') return after.kind === 'absent' || after.kind === 'folder';
  return after.kind === 'file' && (before.kind === 'file' ? before.hash === after.hash : stats?.size === 0);
}
