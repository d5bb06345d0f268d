import { Agent } from '../agent/agent.js';
import { outputChars } from '../agent/context/limits.js';
import { contextUse } from '../agent/context/use.js';
import type { AgentOptions } from '../agent/options.js';
import { newCallId } from '../agent/reply-entry.js';
import { checklistOf } from '../core/checklist.js';
import { type Attachment, type Entry, entriesInForce, type Log, type Outcome, type UserInput } from '../core/entry.js';
import { UserError } from '../core/errors.js';
import { IDLE } from '../core/events.js';
import type { RevertEntries } from '../core/extension.js';
import type { Permissions } from '../core/permission.js';
import type * as api from '../core/session.js';
import type { SlashCommand } from '../core/slash-command.js';
import { stripControls } from '../core/text.js';
import { runLine } from '../tools/bash.js';
import { attachmentsOf } from './attach.js';
import type { ExtensionContext } from './context.js';
import type { ModelChoice } from './model-choice.js';

interface SessionResources {
  context: ExtensionContext;
  choice: ModelChoice;
  sandbox?: string;
  fork(entries: readonly Entry[]): Promise<api.Session>;
  close(): Promise<void>;
}

const STOP_AT_CONFLICT: api.OnConflict = async () => undefined;

export class AgentSession implements api.Session {
  readonly project: string;
  readonly permissions: Permissions;
  #agent: Agent;
  #work?: { stop: AbortController; ended: Promise<unknown> };
  #isClosed = false;

  constructor(
    log: Log,
    private readonly options: AgentOptions,
    private readonly resources: SessionResources,
  ) {
    this.project = resources.context.config.project;
    this.permissions = options.permissions;
    this.#agent = new Agent(log, options);
  }

  get id(): string {
    return this.#agent.conversation.log.id;
  }

  get entries(): readonly Entry[] {
    return this.#agent.conversation.log.entries;
  }

  send(input: string | UserInput, outer?: AbortSignal): Promise<Outcome> {
    return this.#alone(outer, async (signal) => {
      const whole = typeof input === 'string' ? { text: input, attachments: await this.attach(input, signal) } : input;
      return this.#agent.request(whole, signal);
    });
  }

  abort(): void {
    this.#work?.stop.abort();
  }

  skip(): void {
    this.#agent.skip();
  }

  queue(input: UserInput): void {
    this.#agent.queue.push(input);
  }

  takeQueued(): UserInput[] {
    return this.#agent.queue.splice(0);
  }

  attach(text: string, signal: AbortSignal): Promise<Attachment[]> {
    return attachmentsOf(text, this.options, this.#maxChars(), signal);
  }

  undo(onConflict = STOP_AT_CONFLICT): Promise<api.Reverted | undefined> {
    return this.#revert('undo', onConflict);
  }

  redo(onConflict = STOP_AT_CONFLICT): Promise<api.Reverted | undefined> {
    return this.#revert('redo', onConflict);
  }

  mark(): api.Mark {
    this.#assertIdle();
    return { session: this.id, position: this.entries.length };
  }

  async restore(mark: api.Mark, options: api.RestoreOptions = {}): Promise<api.Reverted | undefined> {
    const { files = true, conversation = true, onConflict = STOP_AT_CONFLICT } = options;
    const inForce = new Set(this.#agent.conversation.entries);
    if (!this.#upTo(mark).every((entry) => entry.type !== 'request' || inForce.has(entry))) {
      throw new UserError('The conversation has been taken back to before that mark. Fork from it instead.');
    }
    const since = this.entries.slice(mark.position);
    const reverted = await this.#revert({ entries: files ? since : [], tellModel: !conversation }, onConflict);
    const first = since.find((entry) => entry.type === 'request' && inForce.has(entry));
    if (reverted && conversation && first?.type === 'request') this.record({ type: 'rewind', requestId: first.id });
    return reverted;
  }

  async fork(mark = this.mark()): Promise<api.Session> {
    const copy = await this.resources.fork(this.#upTo(mark));
    copy.permissions.mode = this.permissions.mode;
    return copy;
  }

  switchTo(id?: string): void {
    this.#assertIdle();
    const { sessions, workspace, emit } = this.resources.context;
    const log = id ? sessions.open(id) : sessions.create();
    this.#agent.conversation.log.close();
    workspace.seen.forget();
    this.#restartAgent(log);
    emit({ type: 'reset', entries: this.#agent.conversation.entries.slice() });
  }

  record(entry: Entry): void {
    if (entry.type === 'rewind') this.resources.context.workspace.seen.forget();
    this.#agent.conversation.record(entry);
  }

  runCommand(command: string, outer?: AbortSignal): Promise<void> {
    const { emit } = this.options;
    return this.#alone(outer, (signal) => this.#runCommand(command, signal).finally(() => emit(IDLE)));
  }

  compact(focus?: string, outer?: AbortSignal): Promise<void> {
    return this.#alone(outer, (signal) => this.#agent.compact(focus, signal));
  }

  warmUp(): void {
    this.#agent.useIdleTime();
  }

  commands(): SlashCommand[] {
    return this.options.extensions.flatMap((extension) => extension.commands?.() ?? []);
  }

  mentionNames(): string[] {
    return this.options.extensions.flatMap((extension) => extension.mentionNames?.() ?? []);
  }

  status(): api.SessionStatus {
    const { name, remoteHost, can, window } = this.options.model();
    const { conversation } = this.#agent;
    const think = can.thinking ? this.options.think() : undefined;
    const use = { window, usedTokens: conversation.tokens(), tokensPerSecond: conversation.pace.tokensPerSecond };
    return {
      model: name,
      remoteHost,
      sandbox: this.resources.sandbox,
      think,
      ...use,
      checklist: checklistOf(conversation.entries),
    };
  }

  async contextUse(signal: AbortSignal): Promise<api.ContextUse> {
    await this.#agent.conversation.refreshPrompt(signal);
    return contextUse(this.#agent.conversation);
  }

  listModels(signal: AbortSignal): Promise<api.ListedModel[]> {
    return this.resources.choice.list(signal);
  }

  async reconfigure(change: api.ModelChange, outer: AbortSignal): Promise<void> {
    await this.#alone(outer, (signal) => this.resources.choice.change(change, signal));
    // The token counts and speeds were the old model's.
    this.#restartAgent(this.#agent.conversation.log);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.abort();
    await this.#work?.ended.catch(() => {});
    this.#agent.close();
    this.#agent.conversation.log.close();
    await this.resources.close();
  }

  async #runCommand(command: string, signal: AbortSignal): Promise<void> {
    const { emit, extensions, fitOutput } = this.options;
    const callId = newCallId();
    emit({ type: 'activity', activity: { kind: 'running', callId, tool: 'bash', subject: command } });
    const progress = (text: string): void => emit({ type: 'output', callId, text });
    const output = await runLine(this.resources.context.workspace, command, { signal, progress });
    const ruling = { allowed: true, by: 'user' } as const;
    for (const each of extensions) each.onRuling?.({ kind: 'shell', command }, ruling, output.summary);
    const text = await fitOutput(stripControls(output.text), this.#maxChars());
    const outcome = signal.aborted ? 'interrupted' : 'ok';
    const { summary, exitCode, tests } = output;
    this.record({ type: 'result', callId, name: 'bash', subject: command, text, summary, outcome, exitCode, tests });
    const attachments = [{ name: command, text }];
    this.record({ type: 'note', from: 'lcode', text: 'The user ran a command.', attachments });
  }

  async #alone<T>(outer: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    this.#assertIdle();
    const stop = new AbortController();
    const ended = Promise.resolve(outer ? AbortSignal.any([outer, stop.signal]) : stop.signal).then(work);
    this.#work = { stop, ended };
    return ended.finally(() => {
      this.#work = undefined;
    });
  }

  #assertIdle(): void {
    if (this.#isClosed) throw new UserError('This session is closed. Create another, with `resume` to go on.');
    if (this.#work) throw new UserError('This session is at work. Wait for that, abort it, or queue the input.');
  }

  #revert(what: 'undo' | 'redo' | RevertEntries, onConflict: api.OnConflict): Promise<api.Reverted | undefined> {
    return this.#alone(undefined, async () =>
      this.options.extensions.find(({ revert }) => revert)?.revert?.(what, onConflict),
    );
  }

  #upTo({ session, position }: api.Mark): Entry[] {
    if (session !== this.id) throw new UserError(`That mark belongs to the session ${session}.`);
    return entriesInForce(this.entries.slice(0, position));
  }

  #restartAgent(log: Log): void {
    this.#agent.close();
    this.#agent = new Agent(log, this.options);
  }

  #maxChars(): number {
    return outputChars(this.options.model().window, this.#agent.conversation.counter.tokensPerByte, 1);
  }
}
