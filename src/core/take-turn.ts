import type { Outcome, UserInput } from './entry.js';
import type { Session } from './session.js';
import { parseCommand, type SlashCommand, type Ui } from './slash-command.js';

export interface Turn {
  ui: Omit<Ui, 'submit'>;
  signal: AbortSignal;
  /** Whether somebody can answer the commands that a request makes due, such as the approval of a plan. */
  isAttended: boolean;
}

/** For a frontend that takes one input at a time: runs it, as a command or a request. Gives the last request's outcome. */
export async function takeTurn(
  session: Session,
  input: UserInput,
  { ui, signal, isAttended }: Turn,
): Promise<Outcome | undefined> {
  const waiting: UserInput[] = [];
  const run = async (command: SlashCommand, argument = '') =>
    command.run({ argument, session, signal, ui: { ...ui, submit: (next) => void waiting.push(next) } });
  const { command, argument } = parseCommand(input.text, session.commands()) ?? {};
  if (command) await run(command, argument);
  else waiting.push({ text: input.text });

  let outcome: Outcome | undefined;
  // The list grows meanwhile.
  for (const { text, attachments } of waiting) {
    const all = [...(attachments ?? (await session.attach(text, signal))), ...((!outcome && input.attachments) || [])];
    outcome = await session.send({ text, attachments: all }, signal);
    const due = isAttended && outcome.status === 'done' && session.commands().find((one) => one.isDue?.(session));
    if (due) await run(due);
  }
  return outcome;
}
