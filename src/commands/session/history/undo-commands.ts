import { type Entry, entriesInForce, type RequestEntry } from '../../../core/entry.js';
import { UserError } from '../../../core/errors.js';
import type { SlashCommand, SlashContext, Ui } from '../../../core/slash-command.js';
import { oneLine, timeAgo } from '../../../core/text.js';
import { differs, foldChanges, touchesFile } from '../../../workspace/checkpoints/change.js';
import { listOf } from '../../../workspace/checkpoints/list-of.js';
import { describeConflicts, describeRestored, noteOnRestored } from '../../../workspace/checkpoints/report.js';
import { type Resolve, type Restored, restoreLast, undo } from '../../../workspace/checkpoints/restore.js';
import type { RequestStep } from '../../../workspace/checkpoints/step.js';
import { readTimeline, type Timeline } from '../../../workspace/checkpoints/timeline.js';
import { type Archive, tellSessions } from './archive.js';

export function undoCommands(archive: Archive, currentId: () => string): SlashCommand[] {
  const { store } = archive;
  const isOurs = (step: RequestStep): boolean => step.session === currentId();

  function announce({ session, ui }: SlashContext, restored: Restored | undefined): void {
    ui.print(restored ? describeRestored(restored) : 'Nothing was changed.');
    if (!restored) return;
    const text = noteOnRestored(restored);
    if (text) session.record({ type: 'note', from: 'lcode', text });
    tellSessions(archive, restored, currentId());
  }

  async function undoLast(context: SlashContext): Promise<void> {
    assertWritable(context);
    const { applied, remainder } = readTimeline(store);
    const isUnfinished = remainder?.direction === 'undo' && !remainder.settled && remainder.requests.some(isOurs);
    const foreign = isUnfinished || applied.some(isOurs) ? undefined : applied.at(-1);
    if (foreign) {
      const what = `"${foreign.title}" (${timeAgo(new Date(foreign.at))})`;
      if (!(await context.ui.confirm(`This session has nothing to undo. Undo ${what} from another session?`))) return;
    }
    const isWanted = foreign ? (step: RequestStep) => step.number === foreign.number : isOurs;
    announce(context, await restoreLast(store, 'undo', askUser(context.ui), isWanted));
  }

  async function redoLast(context: SlashContext): Promise<void> {
    assertWritable(context);
    announce(context, await restoreLast(store, 'redo', askUser(context.ui), isOurs));
  }

  async function rewind(context: SlashContext): Promise<void> {
    const { session, ui } = context;
    const request = await pickRequest(session.log.entries, ui);
    if (!request) return;
    const since = session.log.entries.slice(session.log.entries.indexOf(request));
    const parts = await ui.pick('Go back to before it, in', [
      { label: 'Files and conversation', value: { files: true, conversation: true } },
      { label: 'Conversation only', value: { files: false, conversation: true } },
      { label: 'Files only', value: { files: true, conversation: false } },
    ]);
    if (!parts) return;
    const choose = (timeline: Timeline) => stepsOf(since, timeline);
    const hasFiles = parts.files && choose(readTimeline(store)).length > 0;
    if (hasFiles) assertWritable(context);
    const restored = hasFiles ? await undo(store, choose, askUser(ui)) : undefined;
    if (!parts.conversation || (hasFiles && !restored)) return announce(context, restored);
    session.record({ type: 'rewind', requestId: request.id });
    if (restored) ui.print(describeRestored(restored));
    ui.setDraft(request.text);
  }

  async function showDiff({ ui }: SlashContext): Promise<void> {
    const { patchOf } = await import('../../../workspace/checkpoints/patch.js');
    const steps = readTimeline(store).applied.filter(isOurs);
    const changes = foldChanges(steps.flatMap((step) => step.changes)).filter(differs);
    const patch = patchOf(changes, store.blobs);
    const doubtful = changes.flatMap(({ path, doubt, ignored }) => (doubt && !ignored ? [path] : []));
    const ignored = changes.flatMap((change) =>
      change.ignored && touchesFile(change) ? [`${change.path} (ignored)`] : [],
    );
    const uncovered = [...new Set(steps.flatMap((step) => step.uncovered)), ...ignored];
    if (patch) ui.printDiff(patch);
    if (doubtful.length > 0) ui.print(`Some of this may be your own work: ${listOf(doubtful)}.`);
    if (uncovered.length > 0) ui.print(`Not shown: ${listOf(uncovered)}.`);
    else if (!patch) ui.print('No change of this session is on record.');
  }

  return [
    { name: 'undo', summary: "Take back the last request's file changes", run: undoLast },
    { name: 'redo', summary: 'Bring back what was last undone', run: redoLast },
    { name: 'rewind', summary: 'Go back to an earlier request: files, conversation or both', run: rewind },
    { name: 'diff', summary: 'Show all that this session changed', run: showDiff },
  ];
}

function assertWritable({ session }: SlashContext): void {
  if (session.permissions.mode === 'read-only') {
    throw new UserError('This session is read-only. To restore files, run lcode undo or lcode redo.');
  }
}

function askUser(ui: Ui): Resolve {
  return (conflicts) => {
    ui.print(describeConflicts(conflicts));
    return ui.pick('What should happen to them?', [
      { label: 'Change nothing', value: undefined },
      { label: 'Keep them, and restore the rest', value: 'keep' },
      { label: 'Overwrite them', detail: 'your versions are saved', value: 'overwrite' },
    ]);
  };
}

function pickRequest(entries: readonly Entry[], ui: Ui): Promise<RequestEntry | undefined> {
  const requests = entriesInForce(entries).filter((entry) => entry.type === 'request');
  if (requests.length === 0) throw new UserError('There is no request to go back to yet.');
  const choices = requests.map((value) => ({ label: oneLine(value.text), detail: timeAgo(new Date(value.at)), value }));
  return ui.pick('Go back to before which request?', choices.reverse());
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
