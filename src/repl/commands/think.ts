import { UserError } from '../../core/errors.js';
import type { SlashCommand } from '../../core/slash-command.js';

export const think: SlashCommand = {
  name: 'think',
  argumentHint: '[on|off]',
  summary: 'Switch reasoning on or off',
  async run({ argument, session, ui, signal }) {
    const status = session.status();
    const wanted = argument.toLowerCase();
    if (status.think === undefined) throw new UserError(`${status.model} has no reasoning to switch.`);
    if (!['', 'on', 'off'].includes(wanted)) throw new UserError('Use /think on or /think off.');
    const on = wanted ? wanted === 'on' : !status.think;
    await session.reconfigure({ think: on }, signal);
    ui.print(`Reasoning is ${on ? 'on' : 'off'}.`);
  },
};
