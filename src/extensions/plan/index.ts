import { checklistOf } from '../../core/checklist.js';
import type { Entry } from '../../core/entry.js';
import type { Extension, Run } from '../../core/extension.js';
import type { ExtensionContext } from '../../session/context.js';
import { approve, plan, TICK } from './commands.js';
import { listOf, ticked } from './steps.js';

const BEGUN =
  'Plan mode: read what you need, and change nothing. Answer with a short numbered plan for the user to approve.';
const ENDED = 'Plan mode is over: you may change files and run commands.';
const REMINDER = `This is the approved plan. ${TICK}`;

/** Plan mode is told in notes, so the prompt and the tools stay the same, and the server's cache with them. */
export function planMode({ permissions }: ExtensionContext): Extension {
  function tellMode(run: Run): void {
    const last = lastNote(run.conversation.entries, [BEGUN, ENDED]);
    const isPlanning = permissions.mode === 'plan';
    const since = run.conversation.entries.slice(last.index + 1);
    const isStale = since.some(({ type }) => type === 'request' || type === 'compaction');
    if (isPlanning ? last.text !== BEGUN || isStale : last.text === BEGUN)
      run.tell({ text: isPlanning ? BEGUN : ENDED });
  }

  function remind(run: Run): void {
    const { entries } = run.conversation;
    const steps = checklistOf(entries);
    const compacted = steps ? entries.findLastIndex((entry) => entry.type === 'compaction' && entry.summary) : -1;
    const approved = entries.findLastIndex((entry) => entry.type === 'plan' && !entry.steps.some(({ done }) => done));
    if (steps && compacted > Math.max(approved, lastNote(entries, [REMINDER]).index))
      run.tell({ text: REMINDER, attachments: [{ name: 'the plan', text: listOf(steps) }] });
  }

  function tick(run: Run): undefined {
    const { entries } = run.conversation;
    const before = checklistOf(entries);
    const steps = before && ticked(before, entries.findLast((entry) => entry.type === 'reply')?.text ?? '');
    if (steps?.some(({ done }, index) => done !== before?.[index]?.done)) run.record({ type: 'plan', steps });
  }

  return {
    commands: () => [plan, approve],
    onRequest: (run) => ({
      onStart: async () => tellMode(run),
      beforeReply() {
        tellMode(run);
        return void remind(run);
      },
      afterCalls: () => tick(run),
      onAnswer: () => tick(run),
    }),
  };
}

function lastNote(entries: readonly Entry[], texts: string[]): { index: number; text?: string } {
  const index = entries.findLastIndex((entry) => entry.type === 'note' && texts.includes(entry.text));
  const entry = entries[index];
  return { index, text: entry?.type === 'note' ? entry.text : undefined };
}
