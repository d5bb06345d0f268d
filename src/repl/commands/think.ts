import { UserError } from '../../core/errors.js';
import type { SlashCommand } from '../../core/slash-command.js';
import { EFFORTS } from '../../core/thinking.js';

const WORDS = ['on', 'off', ...EFFORTS];

export const think: SlashCommand = {
  name: 'think',
  argumentHint: '[effort]',
  summary: `Switch reasoning: ${WORDS.join(', ')}`,
  async run({ argument, session, ui, signal }) {
    const status = session.status();
    if (status.think === undefined) throw new UserError(`${status.model} has no reasoning to switch.`);
    const wanted = argument.toLowerCase() || (status.think ? 'off' : 'on');
    if (!WORDS.includes(wanted)) throw new UserError(`Use /think with one of ${WORDS.join(', ')}.`);
    await session.reconfigure({ think: wanted }, signal);
    // Most templates say at the very start whether to reason.
    session.warmUp();
    ui.print(`Reasoning is ${wanted}.`);
  },
};
