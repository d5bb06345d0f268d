import type { Config } from '../../config/load.js';
import type { Aids } from '../../core/aids.js';
import type { Attachment } from '../../core/entry.js';
import { UserError } from '../../core/errors.js';
import type { Sandbox } from '../../core/sandbox.js';
import type { SlashCommand } from '../../core/slash-command.js';
import type { RunContext, Tool, ToolOutput } from '../../core/tool.js';
import { bashTool, runLine } from '../../tools/bash.js';
import type { FileContext } from '../../tools/context.js';
import { editFileTool } from '../../tools/edit-file.js';
import { globTool } from '../../tools/glob.js';
import { grepTool } from '../../tools/grep.js';
import { Jobs } from '../../tools/jobs.js';
import type { Reader } from '../../tools/listing.js';
import { readNamedFiles } from '../../tools/named-files.js';
import { readFileTool, readPlace } from '../../tools/read-file.js';
import { readSeen } from '../../tools/read-seen.js';
import { writeFileTool } from '../../tools/write-file.js';
import { describeProject, type ProjectDescription } from '../../workspace/describe.js';
import { systemDisk } from '../../workspace/disk.js';
import { statOf } from '../../workspace/files.js';
import { Jail, type Place } from '../../workspace/jail.js';
import { SavedOutput } from '../../workspace/saved-output.js';
import { SeenFiles } from '../../workspace/seen-files.js';
import { Shell } from '../../workspace/shell.js';
import { findTestCommand } from '../../workspace/test-command.js';
import type { Feature } from './feature.js';
import { placesOf } from './permissions.js';

const IMAGE = /\.(png|jpe?g|gif|webp)$/i;
const ATTACHMENT_CHARS = 12_000;

/** The project as a session works on it: the six tools, and what the loop needs beside them. */
export interface Workspace extends Feature {
  tools(): Tool[];
  commands(): SlashCommand[];
  /** A text file or a folder. It counts as read, as far as `maxChars` lets it be shown. */
  attach(name: string, signal: AbortSignal, maxChars?: number): Promise<Attachment | undefined>;
  /** The short files that a task names without an `@`. */
  attachNamed(task: string, reader: Reader): Promise<Attachment[]>;
  readSeen(path: string): Promise<Attachment | undefined>;
  describe(): Promise<ProjectDescription>;
  /** `changed` are paths relative to the project. They pick the package and the language where there are several. */
  testCommand(changed?: readonly string[]): Promise<string | undefined>;
  /** Cuts a tool's text to size, and saves the whole for paging. */
  fitOutput(text: string, maxChars: number): Promise<string>;
  /** The user's own command, which has no time limit. */
  runCommand(command: string, context: Pick<RunContext, 'signal' | 'progress'>): Promise<ToolOutput>;
  /** For a new conversation, whose model has seen no file. */
  forgetReads(): void;
  close(): Promise<void>;
}

export function openWorkspace({ config, aids, sandbox }: { config: Config; aids: Aids; sandbox?: Sandbox }): Workspace {
  const { project, settings } = config;
  const files: FileContext = {
    jail: new Jail(project, settings.add_dirs),
    seen: new SeenFiles(),
    saved: new SavedOutput(config.paths.state, project),
    aids,
    broken: new Set(),
  };
  const processes = {
    shell: new Shell({ cwd: project, env: config.env, sandbox }),
    jobs: new Jobs(),
    site: { places: placesOf(config), disk: systemDisk },
    testCommand: settings.test_command,
  };
  const tools = [readFileTool(files), grepTool(files), globTool(files)];
  if (settings.permission_mode !== 'read-only') {
    tools.push(editFileTool(files), writeFileTool(files), bashTool(processes, files.seen));
  }
  return {
    tools: () => tools,
    commands: () => [processes.jobs.slashCommand()],
    attach: (name, signal, maxChars = ATTACHMENT_CHARS) => attach(files, name, signal, maxChars),
    attachNamed: async (task, reader) => (aids.has('named-files') ? readNamedFiles(files, task, reader) : []),
    readSeen: (path) => readSeen(files, path),
    describe: () => describeProject(project),
    testCommand: async (changed) => settings.test_command ?? findTestCommand(project, changed),
    fitOutput: (text, maxChars) => files.saved.fit(text, maxChars),
    runCommand: (command, { signal, progress }) => runLine(processes, command, { signal, progress }),
    forgetReads: () => files.seen.forget(),
    close: () => processes.shell.close(),
  };
}

async function attach(
  files: FileContext,
  name: string,
  signal: AbortSignal,
  maxChars: number,
): Promise<Attachment | undefined> {
  let place: Place;
  try {
    place = files.jail.resolve(name);
  } catch {
    return undefined;
  }
  if (!name || IMAGE.test(name) || !(await statOf(place.realPath))) return undefined;
  try {
    // The user named it, so no rule is asked.
    const { text } = await readPlace(files, place, {}, { signal, maxChars, permit: async () => {} });
    return { name: place.path, text };
  } catch (error) {
    if (error instanceof UserError) return { name: place.path, text: error.message };
    throw error;
  }
}
