import { join } from 'node:path';
import { asUtf8, encodedLike } from '../../core/encoding.js';
import { UserError } from '../../core/errors.js';
import type { SlashCommand } from '../../core/slash-command.js';
import { oneLine } from '../../core/text.js';
import type { ExtensionContext } from '../../session/context.js';
import { realPath } from '../../workspace/disk.js';
import { readBytes, writeBytes } from '../../workspace/files.js';
import { candidatesIn } from './files.js';

export function rememberCommand({ config, workspace }: ExtensionContext): SlashCommand {
  return {
    name: 'remember',
    argumentHint: '<text>',
    summary: "Add a line to the project's instructions, or to your own",
    async run({ argument, session, ui }) {
      const text = oneLine(argument, Infinity);
      if (!text) throw new UserError('Give the line too, such as /remember Use pnpm, never npm.');
      const [ours, yours] = [config.project, config.paths.config].map(
        (folder) => candidatesIn(folder).main[0] ?? join(folder, 'AGENTS.md'),
      );
      const choices = [
        ...(session.permissions.mode === 'read-only' ? [] : [{ label: 'This project', detail: ours, value: ours }]),
        { label: 'All my projects', detail: yours, value: yours },
      ];
      const path = await ui.pick('Remember it for', choices);
      if (!path) return;
      // A stranger's file may be a link to one of the user's.
      const place = path === ours ? workspace.jail.resolve(path) : { path, realPath: realPath(path) };
      const stored = (await readBytes(place)) ?? Buffer.alloc(0);
      const old = asUtf8(stored);
      const newline = old.includes('\r\n') ? '\r\n' : '\n';
      const line = `${old.length === 0 || old.at(-1) === 10 ? '' : newline}- ${text}${newline}`;
      await writeBytes(place, encodedLike(stored, Buffer.concat([old, Buffer.from(line)])));
      // The system prompt stays as it is, and the server's cache with it.
      session.record({ type: 'note', from: 'lcode', text: `The user adds to your instructions: ${text}` });
      ui.print(`Added to ${place.path}.`);
    },
  };
}
