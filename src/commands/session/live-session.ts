import { Agent } from '../../agent/agent.js';
import { outputChars } from '../../agent/context/budget.js';
import { contextUse } from '../../agent/context/use.js';
import { newCallId } from '../../agent/interpret.js';
import type { AgentParts } from '../../agent/parts.js';
import type { Effect } from '../../core/effect.js';
import type { Attachment, Entry, Log, Outcome, UserInput } from '../../core/entry.js';
import { UserError } from '../../core/errors.js';
import type { Permissions } from '../../core/permission.js';
import type { ContextUse, Session, SessionStatus } from '../../core/session.js';
import type { SlashCommand } from '../../core/slash-command.js';
import { stripControls } from '../../core/text.js';
import type { Feature } from './feature.js';
import type { ModelChange, ModelChoice } from './model-choice.js';
import type { Workspace } from './workspace.js';

export interface SessionParts {
  agentParts: AgentParts;
  choice: ModelChoice;
  features: Feature[];
  workspace: Workspace;
  sandbox?: string;
  log: Log;
  newLog(): Log;
  close(): Promise<void>;
}

const MENTION = /(?<=^|[\s(])@(?:"([^"\n]+)"|(\S+))/g;

export class LiveSession implements Session {
  readonly project: string;
  readonly permissions: Permissions;
  #agent: Agent;

  constructor(private readonly parts: SessionParts) {
    this.project = parts.agentParts.project;
    this.permissions = parts.agentParts.permissions;
    this.#agent = new Agent(parts.log, parts.agentParts);
  }

  get log(): Log {
    return this.#agent.conversation.log;
  }

  commands(): SlashCommand[] {
    return this.parts.features.flatMap((feature) => feature.commands?.() ?? []);
  }

  mentionNames(): string[] {
    return this.parts.features.flatMap((feature) => feature.mentionNames?.() ?? []);
  }

  async attach(text: string, signal: AbortSignal): Promise<Attachment[]> {
    const names = new Set(Array.from(text.matchAll(MENTION), ([, quoted, bare]) => quoted ?? bare ?? ''));
    const attachments = [];
    for (const name of names) {
      const found =
        (await this.#lookUp(name, signal)) ?? (await this.#lookUp(name.replace(/[.,:;!?)]{1,3}$/, ''), signal));
      if (found) attachments.push({ ...found, text: await this.#fit(found.text) });
    }
    const permit = async (effect: Effect): Promise<void> => {
      const ruling = await this.permissions.check(effect, signal);
      if (!ruling.allowed) throw new UserError(ruling.reason);
    };
    const named = await this.parts.workspace.attachNamed(text, { signal, maxChars: this.#maxChars(), permit });
    return [...attachments, ...named.map(({ name, text }) => ({ name, text: stripControls(text) }))];
  }

  status(): SessionStatus {
    const { model, think } = this.parts.choice;
    const { conversation } = this.#agent;
    return {
      model: model.name,
      remoteHost: model.remoteHost,
      sandbox: this.parts.sandbox,
      think: model.can.thinking ? think : undefined,
      window: model.window,
      usedTokens: conversation.tokens(),
      tokensPerSecond: conversation.pace.tokensPerSecond,
    };
  }

  async contextUse(signal: AbortSignal): Promise<ContextUse> {
    await this.#agent.conversation.refreshPrompt(signal);
    return contextUse(this.#agent.conversation);
  }

  warmUp(): void {
    this.#agent.warmUp();
  }

  request(input: UserInput, signal: AbortSignal): Promise<Outcome> {
    return this.#agent.request(input, signal);
  }

  queue(input: UserInput): void {
    this.#agent.queue.push(input);
  }

  takeQueued(): UserInput[] {
    return this.#agent.queue.splice(0);
  }

  record(entry: Entry): void {
    if (entry.type === 'rewind') this.parts.workspace.forgetReads();
    this.#agent.conversation.record(entry);
  }

  async runCommand(command: string, signal: AbortSignal): Promise<void> {
    const { emit, audit } = this.parts.agentParts;
    emit({ type: 'activity', activity: { kind: 'running', tool: 'bash', subject: command } });
    try {
      const progress = (text: string): void => emit({ type: 'output', text });
      const { summary, exitCode, ...output } = await this.parts.workspace.runCommand(command, { signal, progress });
      audit({ kind: 'shell', command }, { allowed: true, by: 'user' }, summary);
      const text = await this.#fit(output.text);
      const outcome = signal.aborted ? 'interrupted' : 'ok';
      this.record({
        type: 'result',
        callId: newCallId(),
        name: 'bash',
        subject: command,
        text,
        summary,
        outcome,
        exitCode,
      });
      this.record({
        type: 'note',
        from: 'lcode',
        text: 'The user ran a command.',
        attachments: [{ name: command, text }],
      });
    } finally {
      emit({ type: 'activity', activity: { kind: 'idle' } });
    }
  }

  compact(focus: string | undefined, signal: AbortSignal): Promise<void> {
    return this.#agent.compact(focus, signal);
  }

  switchLog(log = this.parts.newLog()): void {
    this.#closeAgent();
    this.parts.workspace.forgetReads();
    this.#agent = new Agent(log, this.parts.agentParts);
    this.parts.agentParts.emit({ type: 'reset', entries: this.#agent.conversation.entries.slice() });
  }

  async reconfigure(change: ModelChange, signal: AbortSignal): Promise<void> {
    await this.parts.choice.change(change, signal);
    // The token counts and speeds were the old model's.
    this.#agent.close();
    this.#agent = new Agent(this.log, this.parts.agentParts);
  }

  async close(): Promise<void> {
    this.#closeAgent();
    await this.parts.close();
  }

  #closeAgent(): void {
    this.#agent.close();
    this.log.close();
  }

  async #lookUp(name: string, signal: AbortSignal): Promise<Attachment | undefined> {
    for (const feature of name ? this.parts.features : []) {
      const attachment = await feature.attach?.(name, signal, this.#maxChars());
      if (attachment) return attachment;
    }
    return undefined;
  }

  #fit(text: string): Promise<string> {
    return this.parts.workspace.fitOutput(stripControls(text), this.#maxChars());
  }

  #maxChars(): number {
    return outputChars(this.parts.choice.model.window, this.#agent.conversation.meter.tokensPerByte, 1);
  }
}
