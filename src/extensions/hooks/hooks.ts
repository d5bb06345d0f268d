import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { projectKey } from '../../config/trust.js';
import { messageOf } from '../../core/errors.js';
import { warning } from '../../core/events.js';
import type { Run } from '../../core/extension.js';
import type { Fields } from '../../core/fields.js';
import { oneLine } from '../../core/text.js';
import type { ExtensionContext } from '../../session/context.js';
import { readCached, writeCached } from '../../storage/json-cache.js';
import { realPath } from '../../workspace/disk.js';
import { readInside } from '../../workspace/read-inside.js';
import { Shell } from '../../workspace/shell.js';
import { runHook, type Verdict } from './run-hook.js';
import { type Hook, type HookEvent, parseHooks } from './settings.js';

/** Outside a request there is nobody to wait for a hook. */
const BACKGROUND_MS = 5000;

/** A session's hooks, as they were when it opened. */
export class Hooks {
  #active: Hook[] = [];
  #untrusted: Hook[] = [];
  /** The user's own hooks run outside the sandbox. */
  readonly #ownShell: Shell;

  constructor(private readonly context: ExtensionContext) {
    this.#ownShell = new Shell({ cwd: context.config.project, env: context.config.env });
  }

  load(users: string, projects: string): void {
    this.#active = this.#read(dirname(realPath(users)), users, false);
    this.#untrusted = this.#read(this.context.config.project, projects, true);
  }

  /** Has the user see the project's hooks, unless these very ones have been trusted before. */
  async settleTrust(signal: AbortSignal): Promise<void> {
    const { config, permissions, emit } = this.context;
    if (this.#untrusted.length === 0) return;
    const command = this.#untrusted
      .map((hook) => `# ${hook.event} ${hook.matcher.source.slice(4, -2)}\n${hook.command}`)
      .join('\n');
    const digest = createHash('sha256').update(command).digest('hex');
    const record = join(config.paths.state, 'trusted-hooks', projectKey(config.project));
    const reason = "These are this project's hooks. A yes lets them run unasked, until .lcode/hooks.json changes.";
    const isKnown = config.trustedForRun || readCached(record) === digest;
    const isTrusted =
      isKnown || (await permissions.confirm({ effect: { kind: 'shell', command }, reason }, signal)).allowed;
    if (isTrusted && !isKnown) writeCached(record, digest);
    if (isTrusted) this.#active.push(...this.#untrusted);
    else emit(warning("This project's hooks do not run until you trust them: say yes in the REPL, or pass --trust."));
    this.#untrusted = [];
  }

  /** Runs an event's hooks in order, until one objects. In a request, undo covers what they change. */
  async fire(
    event: HookEvent,
    fields: Fields,
    names: string[] = [],
    run?: Run,
  ): Promise<Pick<Verdict, 'block' | 'note'>> {
    const { config, sessions, sessionId, workspace, emit } = this.context;
    const session = { session_id: sessionId(), transcript_path: sessions.pathOf(sessionId()), cwd: config.project };
    const input = { ...session, hook_event_name: event, ...fields };
    const matches = ({ matcher }: Hook) => names.length === 0 || names.some((name) => matcher.test(name));
    const notes: string[] = [];
    for (const hook of this.#active.filter((one) => one.event === event && matches(one))) {
      const shell = hook.isProjects ? workspace.shell : this.#ownShell;
      const limited = run ? hook : { ...hook, timeoutMs: Math.min(hook.timeoutMs, BACKGROUND_MS) };
      const work = () => workspace.seen.during(() => runHook(limited, input, shell, run?.signal));
      const verdict = await (run?.checkpointed({ kind: 'shell', command: hook.command }, work) ?? work()).catch(
        (error): Verdict => {
          run?.signal.throwIfAborted();
          return { fault: `did not run: ${messageOf(error)}` };
        },
      );
      if (verdict.fault) emit(warning(`The ${event} hook \`${oneLine(hook.command, 60)}\` ${verdict.fault}`));
      if (verdict.timedOut) this.#active = this.#active.filter((one) => one !== hook);
      if (verdict.block) return verdict;
      if (verdict.note) notes.push(verdict.note);
    }
    return { note: notes.join('\n') || undefined };
  }

  close(): Promise<void> {
    return this.#ownShell.close();
  }

  #read(root: string, path: string, isProjects: boolean): Hook[] {
    const warn = (text: string) => this.context.emit(warning(`${path}: ${text}.`));
    const text = readInside(root, path);
    try {
      return text ? parseHooks(text, isProjects, warn) : [];
    } catch (error) {
      warn(`${messageOf(error)}, so none of its hooks runs`);
      return [];
    }
  }
}
