// The library. The REPL and `-p` are its clients too, and get nothing more.
import { loadConfig } from './config/load.js';
import type { Editor } from './core/editor.js';
import type { AgentEvent } from './core/events.js';
import type { Ask, Mode } from './core/permission.js';
import type { Session } from './core/session.js';
import { openSession } from './session/open.js';

export type { Editor } from './core/editor.js';
export type { Effect } from './core/effect.js';
export type { Attachment, Entry, Outcome, UserInput } from './core/entry.js';
export type { Activity, AgentEvent } from './core/events.js';
export type { Answer, Mode, Question } from './core/permission.js';
export type { Conflict, Mark, OnConflict, RestoreOptions, Reverted, Session, SessionStatus } from './core/session.js';

/** Any setting of `config.toml`, under its name there. They are validated, and win over the files and the environment. */
export interface SessionSettings {
  provider?: string;
  base_url?: string;
  model?: string;
  context?: number | string;
  permission_mode?: Mode;
  allow?: string[];
  deny?: string[];
  sandbox?: boolean;
  max_steps?: number | string;
  test_command?: string;
  without?: string[];
  [name: string]: unknown;
}

export interface SessionOptions {
  /** The project's root. By default, the current folder. */
  cwd?: string;
  settings?: SessionSettings;
  /** By default, this process's. It says where the user's settings and sessions are, and commands inherit it. */
  env?: Record<string, string | undefined>;
  /** Trusts the project's tests and settings, for this session. */
  trust?: boolean;
  /** A session's id, or `latest`. */
  resume?: string;
  /** Called for all that happens, as it happens. It must not throw. */
  onEvent?(event: AgentEvent): void;
  /** Called when a call needs approval. Without it, such a call is refused. */
  onApproval?: Ask;
  /** Lets the file tools see changes that the user has not saved. */
  editor?: Editor;
  /** More MCP servers for this session, by name, in the form of `mcp.json`. */
  mcpServers?: Record<string, unknown>;
  /** Gives up on connecting. */
  signal?: AbortSignal;
}

/** Connects to the model and opens a session, which the caller closes. Rejects with the cause and the remedy. */
export async function createSession(options: SessionOptions = {}): Promise<Session> {
  const { cwd, settings, env, trust, resume, onEvent = () => {}, onApproval, editor, mcpServers } = options;
  const { signal = new AbortController().signal } = options;
  const config = loadConfig({ cwd, env, trust, flags: settings, source: 'settings' });
  return openSession(config, { emit: onEvent, ask: onApproval, from: resume, editor, mcpServers, signal });
}
