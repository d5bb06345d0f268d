import type { Config } from '../../config/load.js';
import { UserError } from '../../core/errors.js';
import { fullModelName } from '../../core/ollama.js';
import type { SlashCommand, SlashContext } from '../../core/slash-command.js';
import { formatWindow } from '../../core/text.js';

export function model(config: Config): SlashCommand {
  return {
    name: 'model',
    argumentHint: '[name]',
    summary: 'Switch to another model',
    async run(context) {
      const { argument, session, ui, signal } = context;
      const name = argument || (await pickModel(config, context));
      if (!name) return;
      await session.reconfigure({ model: name }, signal);
      session.warmUp();
      const status = session.status();
      ui.print(`This session now uses ${status.model}, with a window of ${formatWindow(status.window)}.`);
    },
  };
}

async function pickModel(config: Config, { session, ui, signal }: SlashContext): Promise<string | undefined> {
  if (config.settings.provider !== 'ollama') throw new UserError('On this server, name the model: /model NAME.');
  const { installedChoices } = await import('../models/installed-choices.js');
  const inUse = (name: string): boolean => fullModelName(name) === fullModelName(session.status().model);
  const choices = (await installedChoices(config, signal))
    .sort((a, b) => Number(inUse(b.name)) - Number(inUse(a.name)))
    .map(({ name, detail }) => ({ label: inUse(name) ? `${name} (in use)` : name, detail, value: name }));
  return ui.pick('Which model?', choices);
}
