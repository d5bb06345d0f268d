import type { Entry, RequestEntry } from '../../core/entry.js';
import { UserError } from '../../core/errors.js';
import type { RevertEntries } from '../../core/extension.js';
import type { OnConflict, Reverted } from '../../core/session.js';
import { oneLine } from '../../core/text.js';
import type { ExtensionContext } from '../../session/context.js';
import type { SessionStore } from '../../session/store.js';
import { describeRestored, noteOnRestored } from './checkpoints/report.js';
import { type Restored, restoreLast, undo } from './checkpoints/restore.js';
import type { RequestStep } from './checkpoints/step.js';
import type { Store } from './checkpoints/store.js';
import { readTimeline, type Timeline } from './checkpoints/timeline.js';

const NOTHING: Reverted = { written: [], removed: [], kept: [], uncovered: [], message: 'No file had changed.' };

/** A session's own requests come first. With none left, an undo goes on to those of other sessions. */
export async function revertInSession(
  store: Store,
  { config, sessions, sessionId }: ExtensionContext,
  what: 'undo' | 'redo' | RevertEntries,
  onConflict: OnConflict,
): Promise<Reverted | undefined> {
  const timeline = readTimeline(store);
  if (typeof what === 'object' && stepsOf(what.entries, timeline).length === 0) return NOTHING;
  if (config.settings.permission_mode === 'read-only') {
    throw new UserError('This session is read-only. To restore files, run lcode undo or lcode redo.');
  }
  if (typeof what === 'object') {
    const restored = await undo(store, (now) => stepsOf(what.entries, now), onConflict);
    return restored && announce(restored, sessions, what.tellModel ? undefined : sessionId());
  }
  const isOurs = (step: RequestStep) => step.session === sessionId();
  const only = what === 'undo' && foreignStep(timeline, sessionId()) ? undefined : isOurs;
  const restored = await restoreLast(store, what, onConflict, only);
  return restored && announce(restored, sessions);
}

/** The request that an undo would take back, if that is another session's. */
export function foreignStep({ applied, remainder }: Timeline, session: string): RequestStep | undefined {
  const unfinished = remainder?.direction === 'undo' && !remainder.settled ? remainder.requests : [];
  return [...applied, ...unfinished].some((step) => step.session === session) ? undefined : applied.at(-1);
}

/** Leaves word for the models whose changes these were, and gives the user's report. */
export function announce(restored: Restored, sessions: SessionStore, except?: string): Reverted {
  const note = noteOnRestored(restored);
  for (const id of new Set(restored.requests.map(({ session }) => session))) {
    if (note && id !== except) sessions.leaveNote(id, note);
  }
  const { written, removed, kept, uncovered } = restored;
  return { written, removed, kept, uncovered, message: describeRestored(restored) };
}

/** The checkpoints in place for a stretch of the log. One that is gone is an error: half a rewind is worse than none. */
function stepsOf(entries: readonly Entry[], { requests, applied }: Timeline): RequestStep[] {
  const recorded = new Set(requests.map(({ request }) => request));
  const ids = new Set<string>();
  let request: RequestEntry | undefined;
  for (const entry of entries) {
    if (entry.type === 'request') {
      request = entry;
      ids.add(entry.id);
    } else if (entry.type === 'result' && entry.changed?.length && request && !recorded.has(request.id)) {
      const title = oneLine(request.text, 60);
      throw new UserError(`The checkpoint of "${title}" is gone, so only the conversation can go back that far.`);
    }
  }
  return applied.filter((step) => ids.has(step.request));
}
