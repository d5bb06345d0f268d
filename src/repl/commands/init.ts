import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../core/errors.js';
import type { SlashCommand } from '../../core/slash-command.js';

const CONTENTS =
  'In at most 25 lines: what the project is, the commands to build, test and lint it, its layout, and its conventions. ' +
  'First list the files, then read the README and the build files. State only what you have read.';

export const init: SlashCommand = {
  name: 'init',
  summary: "Have the model write this project's AGENTS.md",
  run({ session, ui }) {
    if (session.permissions.mode === 'read-only')
      throw new UserError('/init writes a file, and this session is read-only.');
    const task = existsSync(join(session.project, 'AGENTS.md'))
      ? 'Read AGENTS.md and bring it up to date, keeping what is still true.'
      : 'Write AGENTS.md, a guide to this project for a coding agent.';
    ui.submit({ text: `${task} ${CONTENTS}` });
  },
};
