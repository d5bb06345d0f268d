import type { Session } from '../../core/session.js';
import type { SlashCommand } from '../../core/slash-command.js';
import { context } from './context.js';
import { help } from './help.js';
import { init } from './init.js';
import { model } from './model.js';
import { permissions } from './permissions.js';
import { think } from './think.js';

const clear: SlashCommand = {
  name: 'clear',
  summary: 'Start a new conversation',
  run: ({ session }) => session.switchTo(),
};

const compact: SlashCommand = {
  name: 'compact',
  argumentHint: '[focus]',
  summary: 'Summarise the conversation to make room',
  run: ({ session, argument, signal }) => session.compact(argument || undefined, signal),
};

const exit: SlashCommand = { name: 'exit', summary: 'Quit', anytime: true, run: ({ ui }) => ui.exit() };

/** The REPL's own commands and, once it is open, the session's. */
export function slashCommands(session: Session | undefined): SlashCommand[] {
  const own = [clear, compact, context, model, think, permissions, init];
  const all: SlashCommand[] = [help(() => all), ...own, ...(session?.commands() ?? []), exit];
  return all;
}
