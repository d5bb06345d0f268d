import type { Config } from '../config/load.js';
import type { Emit } from '../core/events.js';
import type { Connection, Model } from '../core/model.js';
import type { Permissions } from '../core/permission.js';
import type { Sandbox } from '../core/sandbox.js';
import type { ShellContext } from '../tools/bash.js';
import type { FileContext } from '../tools/context.js';
import { Jobs } from '../tools/jobs.js';
import { systemDisk } from '../workspace/disk.js';
import { Jail } from '../workspace/jail.js';
import { placesOf } from '../workspace/places.js';
import { SavedOutput } from '../workspace/saved-output.js';
import { SeenFiles } from '../workspace/seen-files.js';
import { Shell } from '../workspace/shell.js';
import type { SessionStore } from './store.js';

/** What an extension is opened with. */
export interface ExtensionContext {
  config: Config;
  /** Whether there is somebody to ask. */
  interactive: boolean;
  emit: Emit;
  workspace: Workspace;
  permissions: Permissions;
  sessions: SessionStore;
  /** More MCP servers, by name, in the form of `mcp.json`. */
  mcpServers?: Record<string, unknown>;
  /** Of the conversation in hand, which the user can change. */
  sessionId(): string;
  /** The model in use, which the user can change too. */
  model(): Model;
  /** Connects to another model on the same server. */
  connect(name: string, signal: AbortSignal): Promise<Connection>;
}

/** The project's files and processes, as one session sees them. */
export type Workspace = FileContext & ShellContext;

export function openWorkspace(config: Config, sandbox?: Sandbox): Workspace {
  const { project, settings, paths, env } = config;
  return {
    jail: new Jail(project, settings.add_dirs),
    seen: new SeenFiles(),
    saved: new SavedOutput(paths.state, project),
    shell: new Shell({ cwd: project, env, sandbox }),
    jobs: new Jobs(),
    site: { places: placesOf(config), disk: systemDisk },
    testCommand: settings.test_command,
  };
}
