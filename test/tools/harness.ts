import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../src/core/errors.js';
import { AIDS } from '../../src/extensions/index.js';
import { projectTools } from '../../src/tools/index.js';
import { extensionContext } from '../support/extension-context.js';
import { tempFolder, writeFiles } from '../support/folders.js';

const FILE_AIDS = ['loose-edits', 'placeholder-guard', 'syntax-check', 'path-hints'];

/** A scratch project with the real tools on it. Calls answer as the model would see them. */
export function openProject(
  files = {},
  { flags = {}, without = [], env = {}, denied = undefined, sandbox = undefined } = {},
) {
  const root = tempFolder();
  const project = join(root, 'project');
  mkdirSync(project);
  writeFiles(project, files);
  const opened = extensionContext({
    cwd: project,
    flags,
    sandbox,
    env: { ...process.env, XDG_CONFIG_HOME: root, XDG_STATE_HOME: root, ...env },
  });
  const extension = projectTools(opened);
  const aids = FILE_AIDS.filter((name) => !without.includes(name)).map((name) => AIDS[name](opened));
  const tools = extension.tools().map((tool) => aids.reduce((inner, aid) => aid.wrapTool?.(inner) ?? inner, tool));

  const context = {
    signal: new AbortController().signal,
    maxChars: 30_000,
    progress() {},
    async permit({ realPath }) {
      if (denied?.test(realPath)) throw new UserError('denied');
    },
  };
  const prepare = (name, args) => tools.find((tool) => tool.name === name).prepare(args);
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
    workspace: opened.workspace,
    extension,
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
