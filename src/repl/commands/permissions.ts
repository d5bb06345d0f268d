import { UserError } from '../../core/errors.js';
import type { Choice, SlashCommand } from '../../core/slash-command.js';

type Action = 'plan' | 'ask' | 'auto-edit' | 'yolo' | 'revoke';

const ACTIONS: Choice<Action>[] = [
  { label: 'ask', detail: 'Ask before edits and commands', value: 'ask' },
  { label: 'auto-edit', detail: 'Edit freely, ask before commands', value: 'auto-edit' },
  { label: 'yolo', detail: 'Ask only before dangerous commands', value: 'yolo' },
  { label: 'plan', detail: 'Only read, and plan', value: 'plan' },
  { label: 'revoke', detail: 'Withdraw every "always"', value: 'revoke' },
];

export const permissions: SlashCommand = {
  name: 'permissions',
  argumentHint: '[mode]',
  summary: 'Show or change what runs without asking',
  async run({ argument, session: { permissions }, ui }) {
    if (!argument) for (const line of permissions.describe()) ui.print(line);
    if (permissions.mode === 'read-only') {
      ui.print('Read-only lasts the whole session. Start lcode again to edit or run anything.');
      return;
    }
    const named = ACTIONS.find(({ value }) => value === argument.toLowerCase())?.value;
    if (argument && !named) throw new UserError('Use /permissions with ask, auto-edit, yolo, plan or revoke.');
    const action = named ?? (await ui.pick(`The mode is ${permissions.mode}. Change it?`, ACTIONS));
    if (action === 'revoke') {
      permissions.revokeGrants();
      ui.print('Every "always" is withdrawn.');
    } else if (action) {
      permissions.mode = action;
      ui.print(`The mode is now ${action}.`);
    }
  },
};
