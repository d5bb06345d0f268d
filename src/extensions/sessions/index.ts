import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { codeOf, messageOf, UserError } from '../../core/errors.js';
import type { Extension } from '../../core/extension.js';
import type { Choice, SlashCommand } from '../../core/slash-command.js';
import { oneLine, timeAgo } from '../../core/text.js';
import type { ExtensionContext } from '../../session/context.js';
import type { SessionStore } from '../../session/store.js';
import { toMarkdown } from './markdown.js';

const MAX_LISTED = 100;

/** `/resume`, `/rename` and `/export`. */
export function sessionCommands({ sessions }: ExtensionContext): Extension {
  const commands: SlashCommand[] = [
    {
      name: 'resume',
      argumentHint: '[id]',
      summary: 'Go on with an earlier session in this folder',
      async run({ argument, session, ui }) {
        const id = argument.trim() || (await ui.pick('Resume a session', otherSessions(sessions, session.id)));
        if (id && id !== session.id) session.switchTo(id);
      },
    },
    {
      name: 'rename',
      argumentHint: '<name>',
      summary: 'Name this session',
      run({ argument, session, ui }) {
        const title = oneLine(argument);
        if (!title) throw new UserError('Give the name too, such as /rename Parser clean-up.');
        session.record({ type: 'title', title });
        ui.print(`This session is now "${title}".`);
      },
    },
    {
      name: 'export',
      argumentHint: '[file]',
      summary: 'Save this conversation as Markdown',
      run({ argument, session, ui }) {
        const { entries } = session;
        if (!entries.some(({ type }) => type === 'request')) throw new UserError('There is nothing to export yet.');
        const name = argument.trim().replace(/^(["'])(.*)\1$/, '$2');
        if (!name && session.permissions.mode === 'read-only') {
          throw new UserError('This session is read-only. Name the file, such as /export ~/session.md.');
        }
        const path = resolve(session.project, name.replace(/^~(?=\/)/, homedir) || `lcode-${session.id}.md`);
        writeNew(path, toMarkdown(entries));
        ui.print(`Saved ${path}`);
      },
    },
  ];
  return { commands: () => commands };
}

function otherSessions(sessions: SessionStore, currentId: string): Choice<string>[] {
  const choices: Choice<string>[] = [];
  for (const { id, title, updated } of sessions.list()) {
    if (id !== currentId) choices.push({ label: title, detail: `${timeAgo(updated)} · ${id}`, value: id });
    if (choices.length === MAX_LISTED) break;
  }
  if (choices.length === 0) throw new UserError('This folder has no earlier session.');
  return choices;
}

function writeNew(path: string, text: string): void {
  try {
    writeFileSync(path, text, { flag: 'wx', mode: 0o600 });
  } catch (error) {
    const reason = codeOf(error) === 'EEXIST' ? `${path} exists already` : messageOf(error);
    throw new UserError(`Nothing was exported: ${reason}. Name another file, such as /export notes.md.`);
  }
}
