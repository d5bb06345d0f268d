import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openWorkspace } from '../../src/commands/session/workspace.js';
import { loadConfig } from '../../src/config/load.js';
import { aidsWithout } from '../../src/core/aids.js';
import { UserError } from '../../src/core/errors.js';
import { tempFolder, writeFiles } from '../support/folders.js';

/** A scratch project with the real tools on it. Calls answer as the model would see them. */
export function openProject(
  files = {},
  { flags = {}, without = [], env = {}, denied = undefined, sandbox = undefined } = {},
) {
  const root = tempFolder();
  const project = join(root, 'project');
  mkdirSync(project);
  writeFiles(project, files);
  const config = loadConfig({
    cwd: project,
    flags,
    env: { ...process.env, XDG_CONFIG_HOME: root, XDG_STATE_HOME: root, ...env },
  });
  const workspace = openWorkspace({ config, aids: aidsWithout(without), sandbox });
  onTestFinished(workspace.close);

  const context = {
    signal: new AbortController().signal,
    maxChars: 30_000,
    progress() {},
    async permit({ realPath }) {
      if (denied?.test(realPath)) throw new UserError('denied');
    },
  };
  const prepare = (name, args) =>
    workspace
      .tools()
      .find((tool) => tool.name === name)
      .prepare(args);
  async function call(name, args, more = {}) {
    try {
      return await (await prepare(name, args)).run({ ...context, ...more });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { text: `Error: ${error.message}` };
    }
  }
  const text = async (name, args) => (await call(name, args)).text;

  return {
    project,
    workspace,
    context,
    prepare,
    call,
    read: (path, range = {}) => text('read_file', { path, ...range }),
    write: (path, content) => text('write_file', { path, content }),
    edit: (path, old_string, new_string, rest = {}) => text('edit_file', { path, old_string, new_string, ...rest }),
    grep: (pattern, rest = {}) => text('grep', { pattern, ...rest }),
    glob: (pattern, path = undefined) => text('glob', { pattern, path }),
    bash: (command, timeout = undefined) => text('bash', { command, timeout }),
    /** As the user would, behind the model's back. */
    save: (more) => writeFiles(project, more),
    onDisk: (path, encoding = 'utf8') => readFileSync(join(project, path), encoding),
  };
}

export const latin1 = (text) => Buffer.from(text, 'latin1');
export const rows = (n, row) => Array.from({ length: n }, (_, i) => `${row(i + 1)}\n`).join('');
