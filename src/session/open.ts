import type { Config } from '../config/load.js';
import type { Editor } from '../core/editor.js';
import type { Entry } from '../core/entry.js';
import { type Emit, warning } from '../core/events.js';
import type { Extension } from '../core/extension.js';
import type { Ask } from '../core/permission.js';
import type { Session } from '../core/session.js';
import { extensionsWithout } from '../extensions/index.js';
import { type ExtensionContext, openWorkspace } from './context.js';
import { ModelChoice } from './model-choice.js';
import { openPermissions } from './permissions.js';
import { openSandbox } from './sandbox.js';
import { AgentSession } from './session.js';
import { SessionStore } from './store.js';

interface OpenOptions extends Pick<ExtensionContext, 'mcpServers'> {
  editor?: Editor;
  emit: Emit;
  /** Absent when there is nobody to ask. */
  ask?: Ask;
  /** A session's id, `latest`, or the entries to start a new one with. */
  from?: string | readonly Entry[];
  signal: AbortSignal;
}

const CONTROLS = { window: '--context', maxSteps: '--max-steps', models: '`lcode models`' };

/** Assembles a session. If a part cannot start, those before it are closed again. */
export async function openSession(config: Config, options: OpenOptions): Promise<Session> {
  const { emit, from = [], editor, mcpServers, signal } = options;
  let extensions: Extension[] = [];
  const ask: Ask | undefined =
    options.ask &&
    ((question, signal) => {
      for (const extension of extensions) extension.onQuestion?.(question);
      return (options.ask as Ask)(question, signal);
    });
  const { project, settings, paths } = config;
  const opened: ({ close?(): unknown } | undefined)[] = [];
  const keep = <Part extends (typeof opened)[number]>(part: Part): Part => {
    opened.unshift(part);
    return part;
  };
  const close = async (): Promise<void> => {
    for (const part of opened.splice(0)) await Promise.resolve(part?.close?.()).catch(() => {});
  };
  try {
    const factories = extensionsWithout(settings.without);
    const sessions = new SessionStore(paths.state, project, (text) => emit(warning(text)));
    const log = keep(
      typeof from === 'string' ? sessions.open(from, { prefersAttended: Boolean(ask) }) : sessions.create(from),
    );
    const sandbox = keep(settings.permission_mode === 'read-only' ? undefined : await openSandbox(config));
    const workspace = { ...openWorkspace(config, sandbox), editor };
    keep(workspace.shell);
    const choice = keep(await ModelChoice.open(config, emit, signal));
    const model = () => choice.model;
    const permissions = openPermissions({
      config,
      ask,
      sandboxed: Boolean(sandbox),
      remoteHost: () => model().remoteHost,
    });
    let session: Session | undefined;
    const context: ExtensionContext = {
      ...{ config, emit, workspace, permissions, sessions, model, mcpServers, interactive: Boolean(ask) },
      sessionId: () => (session ?? log).id,
      connect: (name, signal) => choice.connectTo(name, signal),
    };
    extensions = factories.map((open) => keep(open(context)));
    await Promise.all(extensions.map(({ ready }) => ready));
    const agent = {
      ...{ model, emit, permissions, maxSteps: settings.max_steps, controls: CONTROLS },
      think: () => choice.config.settings.think,
      extensions,
      unattended: ask ? undefined : (true as const),
      fitOutput: (text: string, maxChars: number) => workspace.saved.fit(text, maxChars),
    };
    const fork = (entries: readonly Entry[]) =>
      openSession(choice.config, { ...options, from: entries, signal: new AbortController().signal });
    session = new AgentSession(log, agent, { context, choice, sandbox: sandbox?.name, fork, close });
    return session;
  } catch (error) {
    await close();
    throw error;
  }
}
