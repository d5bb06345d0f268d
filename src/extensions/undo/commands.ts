import { type Entry, entriesInForce, type RequestEntry } from '../../core/entry.js';
import { UserError } from '../../core/errors.js';
import type { OnConflict } from '../../core/session.js';
import type { SlashCommand, SlashContext, Ui } from '../../core/slash-command.js';
import { oneLine, timeAgo } from '../../core/text.js';
import { differs, foldChanges, touchesFile } from './checkpoints/change.js';
import { describeConflicts, listOf } from './checkpoints/report.js';
import type { Store } from './checkpoints/store.js';
import { readTimeline } from './checkpoints/timeline.js';

const UNCHANGED = 'Nothing was changed.';

export function undoCommands(store: Store): SlashCommand[] {
  async function undoLast({ session, ui }: SlashContext): Promise<void> {
    const foreign = (await import('./revert.js')).foreignStep(readTimeline(store), session.id);
    const what = foreign && `"${foreign.title}" (${timeAgo(new Date(foreign.at))})`;
    if (what && !(await ui.confirm(`This session has nothing to undo. Undo ${what} from another session?`))) return;
    ui.print((await session.undo(askUser(ui)))?.message ?? UNCHANGED);
  }

  async function showDiff({ session, ui }: SlashContext): Promise<void> {
    const { patchOf } = await import('./checkpoints/patch.js');
    const steps = readTimeline(store).applied.filter((step) => step.session === session.id);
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

async function redoLast({ session, ui }: SlashContext): Promise<void> {
  ui.print((await session.redo(askUser(ui)))?.message ?? UNCHANGED);
}

async function rewind({ session, ui }: SlashContext): Promise<void> {
  const request = await pickRequest(session.entries, ui);
  if (!request) return;
  const parts = await ui.pick('Go back to before it, in', [
    { label: 'Files and conversation', value: { files: true, conversation: true } },
    { label: 'Conversation only', value: { files: false, conversation: true } },
    { label: 'Files only', value: { files: true, conversation: false } },
  ]);
  if (!parts) return;
  const mark = { session: session.id, position: session.entries.indexOf(request) };
  const reverted = await session.restore(mark, { ...parts, onConflict: askUser(ui) });
  if (parts.files) ui.print(reverted?.message ?? UNCHANGED);
  if (reverted && parts.conversation) ui.setDraft(request.text);
}

function askUser(ui: Ui): OnConflict {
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
