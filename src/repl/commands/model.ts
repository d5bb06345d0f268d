import type { SlashCommand, SlashContext } from '../../core/slash-command.js';
import { formatWindow } from '../../core/text.js';

export const model: SlashCommand = {
  name: 'model',
  argumentHint: '[name]',
  summary: 'Switch to another model',
  async run(context) {
    const { argument, session, ui, signal } = context;
    const name = argument || (await pickModel(context));
    if (!name) return;
    await session.reconfigure({ model: name }, signal);
    session.warmUp();
    const status = session.status();
    ui.print(`This session now uses ${status.model}, with a window of ${formatWindow(status.window)}.`);
  },
};

async function pickModel({ session, ui, signal }: SlashContext): Promise<string | undefined> {
  const choices = (await session.listModels(signal))
    .sort((a, b) => Number(b.inUse) - Number(a.inUse))
    .map(({ name, detail, inUse }) => ({ label: inUse ? `${name} (in use)` : name, detail, value: name }));
  return ui.pick('Which model?', choices);
}
