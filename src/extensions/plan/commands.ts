import { entriesInForce } from '../../core/entry.js';
import { UserError } from '../../core/errors.js';
import type { Session } from '../../core/session.js';
import type { Choice, SlashCommand } from '../../core/slash-command.js';
import { stepsIn } from './steps.js';

export const TICK = 'As you finish each step, say "Step N done".';

type Verdict = 'ask' | 'auto-edit' | 'edit' | 'back';

const VERDICTS: Choice<Verdict>[] = [
  { label: 'Approve', detail: 'and ask before each change', value: 'ask' },
  { label: 'Approve, and edit freely', detail: 'ask before commands', value: 'auto-edit' },
  { label: 'Edit it', detail: 'in $EDITOR', value: 'edit' },
  { label: 'Send it back', detail: 'and say what to change', value: 'back' },
];

/** The last answer, if it was given in plan mode and has steps. */
function proposal({ permissions, entries }: Session): string | undefined {
  const stop =
    permissions.mode === 'plan' ? entriesInForce(entries).findLast((entry) => entry.type === 'stop') : undefined;
  return stop?.status === 'done' && stepsIn(stop.text).length > 0 ? stop.text : undefined;
}

export const plan: SlashCommand = {
  name: 'plan',
  argumentHint: '[task]',
  summary: 'Only read, and plan; again to leave',
  run({ argument, session: { permissions }, ui }) {
    permissions.mode = argument || permissions.mode !== 'plan' ? 'plan' : 'ask';
    if (argument) ui.submit({ text: argument });
    else ui.print(`The mode is now ${permissions.mode}.`);
  },
};

export const approve: SlashCommand = {
  name: 'approve',
  summary: 'Approve, edit or send back the plan',
  isDue: (session) => proposal(session) !== undefined,
  async run({ session, ui }) {
    const proposed = proposal(session);
    if (!proposed) throw new UserError('There is no plan to approve. Ask for one with /plan and your task.');
    const choose = () =>
      ui.pick(
        'Carry out this plan?',
        VERDICTS.filter(({ value }) => value !== 'edit' || ui.edit),
      );
    let [text, verdict] = [proposed, await choose()];
    for (; verdict === 'edit'; verdict = await choose()) {
      text = (await ui.edit?.(text)) ?? text;
      ui.print(text);
    }
    if (!verdict || verdict === 'back' || !text.trim()) return ui.print('Say what to change, or /approve it later.');
    session.permissions.mode = verdict;
    session.record({ type: 'plan', steps: stepsIn(text) });
    const edited = text === proposed ? [] : [{ name: 'the plan, as the user has edited it', text }];
    ui.submit({ text: `Carry out the plan. ${TICK}`, attachments: edited });
  },
};
