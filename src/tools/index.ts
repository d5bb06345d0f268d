import type { Attachment } from '../core/entry.js';
import { attempt, UserError } from '../core/errors.js';
import type { Extension } from '../core/extension.js';
import type { ReadContext, Tool } from '../core/tool.js';
import type { ExtensionContext } from '../session/context.js';
import { IMAGE_NAME, statOf } from '../workspace/files.js';
import { bashTool } from './bash.js';
import type { FileContext } from './context.js';
import { editFileTool } from './edit-file.js';
import { globTool } from './glob.js';
import { grepTool } from './grep.js';
import { readFileTool, readPlace } from './read-file.js';
import { writeFileTool } from './write-file.js';

/** The six tools that work on the project, and `@path`. */
export function projectTools({ config, workspace }: ExtensionContext): Extension {
  const { project, settings } = config;
  const shorten = (path: string) => (path.startsWith(`${project}/`) ? path.slice(project.length + 1) : path);
  const onPath = (tool: Tool): Tool => ({ ...tool, shorten });
  const tools = [onPath(readFileTool(workspace)), grepTool(workspace), globTool(workspace)];
  if (settings.permission_mode !== 'read-only') {
    tools.push(onPath(editFileTool(workspace)), onPath(writeFileTool(workspace)), bashTool(workspace, workspace.seen));
  }
  return {
    tools: () => tools,
    commands: () => [workspace.jobs.slashCommand()],
    attach: (name, context) => attach(workspace, name, context),
    onCompaction: (dropped) => workspace.seen.noteDropped(dropped),
  };
}

/** A text file, some lines of one, or a folder. It counts as read, as far as there is room to show it. */
async function attach(files: FileContext, name: string, context: ReadContext): Promise<Attachment | undefined> {
  const [, path = name, from, to = from] = /^(.+?)(?::|#L)(\d+)(?:-L?(\d+))?$/.exec(name) ?? [];
  const range = { offset: Number(from ?? 1), limit: from ? Math.max(1, Number(to) - Number(from) + 1) : undefined };
  const place = attempt(() => files.jail.resolve(path));
  if (!place || IMAGE_NAME.test(name) || !(await statOf(place.realPath))) return undefined;
  try {
    // The user named it, so no rule is asked.
    const { text } = await readPlace(files, place, range, { ...context, permit: async () => {} });
    return { name: place.path, text };
  } catch (error) {
    if (error instanceof UserError) return { name: place.path, text: error.message };
    throw error;
  }
}
