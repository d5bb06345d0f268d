import type { Config } from '../../config/load.js';
import { UserError } from '../../core/errors.js';
import type { SlashCommand } from '../../core/slash-command.js';
import { formatWindow } from '../../core/text.js';

export function model(_config: Config): SlashCommand {
  return {
    name: 'model',
    argumentHint: '[name]',
    summary: 'Switch to another model',
    async run(context) {
      const { argument, session, ui, signal } = context;
      const name = argument;
      if (!name) throw new UserError('Name the model: /model NAME.');
      await session.reconfigure({ model: name }, signal);
      const status = session.status();
      ui.print(`This session now uses ${status.model}, with a window of ${formatWindow(status.window)}.`);
    },
  };
}
