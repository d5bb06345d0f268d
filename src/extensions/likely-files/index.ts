import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Attachment } from '../../core/entry.js';
import type { Extension } from '../../core/extension.js';
import type { ExtensionContext } from '../../session/context.js';
import { ripgrep } from '../../workspace/ripgrep.js';
import { ProjectIndex } from './project-index.js';
import { rank, weighTerms } from './rank.js';

const MAX_FILES = 5;
/** The user is waiting, so an index or a search that is not ready by then is done without. */
const WAIT_MS = 200;
/** So that the request reaches the server first. */
const REFRESH_DELAY_MS = 100;
const QUOTATION = /(?<!\w)(["'`])([^\n"'`]{6,100} [^\n"'`]{1,100})\1(?!\w)/g;
const MAX_QUOTATIONS = 5;

/** Names the files and symbols that a task is most likely about, which saves the model its first searches. */
export function likelyFiles({ config, permissions }: ExtensionContext): Extension {
  const { project } = config;
  const projectIndex = new ProjectIndex(config);

  async function attachTo(task: string): Promise<Attachment[]> {
    if (weighTerms(task).length === 0) return [];
    const [index, holders] = await Promise.all([projectIndex.read(WAIT_MS), filesQuotedIn(task, project)]);
    const lines: string[] = [];
    for (const { path, symbols } of index ? rank(index, task, holders) : []) {
      const realPath = join(project, path);
      if (!existsSync(realPath) || !(await permissions.allowsUnasked({ kind: 'read', realPath }))) continue;
      const names = symbols.map(({ name, line }) => `${name} (line ${line})`).join(', ');
      lines.push(names ? `${path}: ${names}` : path);
    }
    return lines.length > 0 ? [{ name: 'likely places', text: lines.slice(0, MAX_FILES).join('\n') }] : [];
  }

  return {
    attachTo,
    onIdle: () => void projectIndex.refresh(),
    onRequest: () => ({ onStart: async () => void setTimeout(() => projectIndex.refresh(), REFRESH_DELAY_MS).unref() }),
    close: () => projectIndex.close(),
  };
}

/** The files that hold a message which the task quotes, unless so many do that it says nothing. */
async function filesQuotedIn(task: string, folder: string): Promise<string[]> {
  const quoted = Array.from(task.slice(0, 8000).matchAll(QUOTATION), ([, , text]) => `--regexp=${text}`);
  if (quoted.length === 0 || task.includes('\0')) return [];
  const paths: string[] = [];
  const take = (path: string) => paths.push(path.slice(2)) <= MAX_FILES;
  const args = ['--files-with-matches', '--fixed-strings', ...quoted.slice(0, MAX_QUOTATIONS), '.'];
  await ripgrep(args, { folder, timeoutMs: WAIT_MS, separator: '\0', take });
  return paths.length > MAX_FILES ? [] : paths;
}
