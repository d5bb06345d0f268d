import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import * as acp from '@agentclientprotocol/sdk';
import { untilAborted } from '../core/abort.js';
import { entriesInForce, type StopStatus } from '../core/entry.js';
import { UserError } from '../core/errors.js';
import type { AgentEvent } from '../core/events.js';
import type { Answer, Mode, Question } from '../core/permission.js';
import type { Session } from '../core/session.js';
import type { Choice, Ui } from '../core/slash-command.js';
import { takeTurn } from '../core/take-turn.js';
import { createSession } from '../index.js';
import { editorBuffers } from './buffers.js';
import { inputOf, serversOf } from './requests.js';
import { describeQuestion, fenced, message, Updates } from './updates.js';

const { session: methods } = acp.methods.client;
const MODES: (acp.SessionMode & { id: Mode })[] = [
  { id: 'ask', name: 'Ask', description: 'Ask before edits and commands' },
  { id: 'auto-edit', name: 'Auto-edit', description: 'Edit freely, ask before commands' },
  { id: 'yolo', name: 'Yolo', description: 'Ask only before dangerous commands' },
  { id: 'plan', name: 'Plan', description: 'Only read, and plan' },
];
const STOP_REASONS: Partial<Record<StopStatus, acp.StopReason>> = {
  max_steps: 'max_turn_requests',
  interrupted: 'cancelled',
};

/** One session, as an editor sees it. */
export class EditorSession {
  /** It stays the same when a command switches to another conversation. */
  id = '';
  #session!: Session;
  #updates = new Updates((path) => resolve(this.#session.project, path));
  /** What happened before the editor knew of the session. */
  #early: acp.SessionUpdate[] | undefined = [];
  #turn?: AbortController;

  private constructor(private readonly client: acp.AgentContext) {}

  static async open(
    client: acp.AgentContext,
    capabilities: acp.ClientCapabilities,
    params: acp.NewSessionRequest,
    resume?: string,
  ) {
    const self = new EditorSession(client);
    const session = await createSession({
      cwd: params.cwd,
      resume,
      mcpServers: serversOf(params.mcpServers),
      editor: editorBuffers(client, capabilities, () => self.id),
      onEvent: (event) => self.#show(event),
      onApproval: (question, signal) => self.#ask(question, signal),
    });
    [self.#session, self.id] = [session, session.id];
    const past = entriesInForce(session.entries).flatMap((entry) => self.#updates.replay(entry));
    for (const update of past) await client.notify(methods.update, { sessionId: self.id, update });
    // After the answer that gives the editor the id.
    setTimeout(() => self.#announce());
    session.warmUp();
    return self;
  }

  modes(): acp.SessionModeState {
    const { mode } = this.#session.permissions;
    return { currentModeId: mode, availableModes: mode === 'read-only' ? [{ id: mode, name: 'Read-only' }] : MODES };
  }

  setMode(id: string): undefined {
    const mode = this.modes().availableModes.find((one) => one.id === id);
    if (!mode) throw acp.RequestError.invalidParams(undefined, `there is no mode ${id}`);
    this.#session.permissions.mode = mode.id as Mode;
  }

  async prompt(blocks: acp.ContentBlock[]): Promise<acp.PromptResponse> {
    if (this.#turn) throw new UserError('This session is at work. Wait for that, or cancel it.');
    this.#announce();
    this.#turn = new AbortController();
    const { signal } = this.#turn;
    const turn = { ui: this.#ui(signal), signal, isAttended: true };
    try {
      const outcome = await takeTurn(this.#session, inputOf(blocks, this.#session.project), turn);
      if (outcome?.status === 'error') throw new UserError(outcome.reason);
      if (outcome?.reason) this.#send(message(`\n\n${outcome.reason}`));
      this.#session.warmUp();
      return { stopReason: (outcome && STOP_REASONS[outcome.status]) ?? 'end_turn' };
    } catch (error) {
      if (signal.aborted) return { stopReason: 'cancelled' };
      throw error;
    } finally {
      this.#turn = undefined;
      this.#sendMode();
    }
  }

  cancel(): void {
    this.#turn?.abort();
  }

  close(): Promise<void> {
    this.cancel();
    return this.#session.close();
  }

  #announce(): void {
    const early = this.#early;
    if (!early) return;
    this.#early = undefined;
    const availableCommands = this.#session.commands().map(({ name, summary, argumentHint }) => ({
      name,
      description: summary,
      input: argumentHint ? { hint: argumentHint } : undefined,
    }));
    const { remoteHost } = this.#session.status();
    const remote = remoteHost ? [message(`This conversation is sent to ${remoteHost}.\n\n`)] : [];
    for (const update of [...early, ...remote]) this.#send(update);
    this.#send({ sessionUpdate: 'available_commands_update', availableCommands });
  }

  #show(event: AgentEvent): void {
    for (const update of this.#updates.of(event)) this.#send(update);
    if (event.type === 'entry' && event.entry.type === 'plan') this.#sendMode();
  }

  #sendMode(): void {
    this.#send({ sessionUpdate: 'current_mode_update', currentModeId: this.#session.permissions.mode });
  }

  #send(update: acp.SessionUpdate): void {
    if (this.#early) this.#early.push(update);
    else this.client.notify(methods.update, { sessionId: this.id, update }).catch(() => {});
  }

  async #ask(question: Question, signal: AbortSignal): Promise<Answer> {
    const options: (acp.PermissionOption & { optionId: Answer['choice'] })[] = [
      { optionId: 'yes', name: 'Yes', kind: 'allow_once' },
    ];
    if (question.always)
      options.push({ optionId: 'always', name: `Always (${question.always})`, kind: 'allow_always' });
    if (question.canSave)
      options.push({ optionId: 'save', name: 'Always, saved for this project', kind: 'allow_always' });
    options.push({ optionId: 'no', name: 'No', kind: 'reject_once' });
    const chosen = await this.#choose(
      { toolCallId: question.callId ?? randomUUID(), ...describeQuestion(question) },
      options,
      signal,
    );
    return { choice: options.find(({ optionId }) => optionId === chosen)?.optionId ?? 'no' };
  }

  async #choose(
    toolCall: acp.ToolCallUpdate,
    options: acp.PermissionOption[],
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const asked = this.client.request(methods.requestPermission, { sessionId: this.id, toolCall, options });
    const { outcome } = await untilAborted(asked, signal);
    return outcome.outcome === 'selected' ? outcome.optionId : undefined;
  }

  /** The protocol's one way to put a choice to the user is a request for permission. */
  #ui(signal: AbortSignal): Omit<Ui, 'submit'> {
    const print = (text: string) => this.#send(message(`\n\n${text}\n`));
    const pick = async <T>(title: string, choices: Choice<T>[]): Promise<T | undefined> => {
      const options = choices.map(
        ({ label }, index): acp.PermissionOption => ({ optionId: String(index), name: label, kind: 'allow_once' }),
      );
      const cancel = { optionId: 'cancel', name: 'Cancel', kind: 'reject_once' } as const;
      const toolCallId = randomUUID();
      const chosen = await this.#choose({ toolCallId, title, kind: 'other' }, [...options, cancel], signal);
      this.#send({ sessionUpdate: 'tool_call_update', toolCallId, status: 'completed' });
      return choices[Number(chosen)]?.value;
    };
    return {
      print,
      printDiff: (diff) => print(fenced(diff, 'diff')),
      pick,
      confirm: async (question) => (await pick(question, [{ label: 'Yes', value: true }])) ?? false,
      setDraft: print,
      exit() {},
    };
  }
}
