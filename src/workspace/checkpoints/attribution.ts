import { basename } from 'node:path';
import { oneLine } from '../../core/text.js';
import { ABSENT, type Change, parentsOf, sameState, touchesFile } from './change.js';
import { locate, statsAt } from './disk.js';
import { type Forecast, forecast } from './forecast.js';
import type { Findings } from './step.js';
import type { Tree } from './tree.js';

/**
 * No system tells us who wrote a file. What changed during a call this brief is taken for the call's work;
 * during a longer one, such as a test run, the user may well have saved something.
 */
const BRIEF_MS = 1000;
/** File clocks lag behind ours by up to a tick. */
const CLOCK_LAG_MS = 25;
const AFTER_KILL = 'may have changed after lcode was stopped';

export interface CommandRun {
  project: string;
  command: string;
  startedMs: number;
  /** Absent when lcode was killed while it ran. */
  endedMs?: number;
}

/** Works out what a command did from the trees around it, and marks what may have been the user's doing. */
export function findChanges(before: Tree, after: Tree, run: CommandRun): Findings & { paths: string[] } {
  const found = { changes: [] as Change[], uncovered: [] as string[], paths: [] as string[] };
  const foreseen = forecast(run.command, run.project);
  const differences = [...differencesOf(before, after)];
  const replaced = new Set(differences.map((change) => (change.before.kind === 'file' ? change.before.hash : '')));
  for (const change of differences) {
    const { path, before: was, after: is } = change;
    const isClosed = (before.get(path) ?? after.get(path))?.closed;
    if (touchesFile(change) && !change.ignored && !isClosed) found.paths.push(path);
    if (was.kind === 'unsaved') found.uncovered.push(`${path} (${was.why})`);
    else if (was.kind === 'absent' && is.kind === 'unsaved') {
      if (!isClosed && !change.ignored) found.uncovered.push(`${path} (${is.why})`);
    } else if (is.kind === 'file' && !replaced.has(is.hash) && wasMovedHere(change, run)) {
      found.changes.push({ ...change, doubt: 'moved here from a place that has no checkpoint' });
    } else found.changes.push({ ...change, doubt: doubtAbout(change, run, foreseen) });
  }
  for (const target of foreseen.targets) {
    const folder = parentsOf(target).find((path) => before.get(path)?.closed && after.has(path));
    if (folder) found.uncovered.push(`${target} (inside ${folder}/, of which no copy is kept)`);
  }
  return found;
}

/** For a file tool's write that lcode did not live to see the end of. */
export function doubtAfterKill(project: string, path: string, startedMs: number): string | undefined {
  const changedMs = statsAt(locate(project, path))?.ctimeMs ?? 0;
  return changedMs < startedMs + BRIEF_MS ? undefined : AFTER_KILL;
}

function* differencesOf(before: Tree, after: Tree): Generator<Change> {
  const isHidden = (path: string) => parentsOf(path).some((up) => before.get(up)?.closed || after.get(up)?.closed);
  for (const [path, was] of before) {
    const is = after.get(path);
    if (was === is || sameState(was.state, is?.state ?? ABSENT)) continue;
    // What is only out of sight has not gone.
    if (!is && parentsOf(path).some((up) => after.get(up)?.closed)) continue;
    yield { path, before: was.state, after: is?.state ?? ABSENT, ignored: was.ignored };
  }
  for (const [path, is] of after) {
    // The audit log brings its folder into being.
    if (before.has(path) || path === '.lcode' || isHidden(path)) continue;
    yield { path, before: ABSENT, after: is.state, ignored: is.ignored };
  }
}

/** A new path with an old file at it may hold the only copy there is. */
function wasMovedHere({ path, before }: Change, { project, startedMs }: CommandRun): boolean {
  const stats = before.kind === 'absent' ? statsAt(locate(project, path)) : undefined;
  return stats !== undefined && (stats.birthtimeMs || stats.mtimeMs) < startedMs - CLOCK_LAG_MS;
}

function doubtAbout(change: Change, run: CommandRun, { targets, complete }: Forecast): string | undefined {
  const { project, command, startedMs, endedMs } = run;
  if (!touchesFile(change)) return undefined;
  const isNamed = [...parentsOf(change.path), change.path].some(
    (path) => targets.includes(path) || targets.includes(basename(path)),
  );
  if (endedMs === undefined) return isNamed ? doubtAfterKill(project, change.path, startedMs) : AFTER_KILL;
  // Taking the trees takes time too. A file that only moved along with its folder keeps its old date.
  const changedMs = statsAt(locate(project, change.path))?.ctimeMs ?? startedMs;
  const isEarly = changedMs < startedMs - CLOCK_LAG_MS && change.before.kind !== 'absent';
  const isLate = changedMs > endedMs + CLOCK_LAG_MS;
  const isSure = !isEarly && !isLate && (isNamed || (!complete && endedMs - startedMs < BRIEF_MS));
  return isSure ? undefined : `changed around the time that \`${oneLine(command, 40)}\` ran`;
}
