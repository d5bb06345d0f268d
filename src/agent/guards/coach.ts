import type { JsonSchema, ToolCall, ToolSchema } from '../../core/conversation.js';
import type { ResultEntry, UserInput } from '../../core/entry.js';
import type { Conversation } from '../conversation.js';
import type { CallOutcome } from '../run-call.js';
import { ANSWER, callFormat } from '../stream/prompted-tools.js';
import type { Stop, Tally } from '../tally.js';
import { LOOP_WARNING, LoopGuard } from './loop-guard.js';
import { asksForChange, Nudges } from './nudges.js';
import { MAX_SLIPS, SLIPS, type Slip } from './slips.js';
import { testsAreDue, testsFailed } from './tests-due.js';

const MAX_TEST_HANDBACKS = 2;

/** Keeps a model going through one request, or stops it: what it is told after each reply, and how it is asked next. */
export class Coach {
  readonly #loopGuard = new LoopGuard();
  readonly #nudges = new Nudges();
  /** The unusable replies since the last good one. */
  #slips: Slip[] = [];
  /** The tools of which the next reply has to call one. */
  #owed: readonly ToolSchema[] | undefined;
  #testHandbacks = 0;

  constructor(
    private readonly conversation: Conversation,
    private readonly task: string,
    private readonly tally: Tally,
  ) {}

  /** A small model repeats its slip whatever it is told, so what it owes is held to a schema. */
  termsOfNextReply(): { think: boolean; format?: JsonSchema } {
    const { parts, entries } = this.conversation;
    const think = parts.think() && !this.#slips.includes('overthinks');
    const last = entries.at(-1);
    const owed = last?.type === 'note' && last.from === 'user' ? undefined : this.#owed;
    this.#owed = undefined;
    if (!owed || !parts.aids.has('strict-retry') || !parts.model().can.formatWithTools) return { think };
    this.tally.mended.push('strict-retry');
    return { think, format: callFormat(owed) };
  }

  afterSlip(slip: Slip): Stop | undefined {
    const { problem, note } = SLIPS[slip];
    if (this.#slips.push(slip) > MAX_SLIPS) {
      return { status: 'stuck', reason: `The model gave ${this.#slips.length} unusable replies in a row: ${problem}.` };
    }
    if (slip === 'empty') this.#demandCallIfIdle();
    this.#askAgain(problem, { text: note });
    return undefined;
  }

  afterCalls(made: (CallOutcome & { call: ToolCall })[]): Stop | undefined {
    this.#slips = [];
    if (made.some(({ invalid }) => invalid)) this.#demandCall();
    if (!this.conversation.parts.aids.has('loop-guard')) return undefined;
    const verdicts = made.map(({ call, result }) => this.#loopGuard.see(call, result));
    if (verdicts.at(-1) === 'stuck') {
      return { status: 'stuck', reason: 'The model kept making the same calls, with nothing changed.' };
    }
    if (verdicts.at(-1) === 'warn') this.#tell({ text: LOOP_WARNING });
    if (verdicts.every((verdict) => verdict === 'redone')) this.#owed = [ANSWER];
    // A model that cannot get an edit right can often write the file whole.
    if (verdicts.at(-1) === 'fails-again') this.#demandCall(made.at(-1)?.call.name);
    return undefined;
  }

  /** Whether an answer ends the request. If it does not, the model has been told why. */
  async accepts(answer: string, runCommand: (command: string) => Promise<ResultEntry>): Promise<boolean> {
    this.#slips = [];
    return !(this.#nudge(answer) || (await this.#handBackFailingTests(runCommand)));
  }

  #nudge(answer: string): boolean {
    const facts = { task: this.task, answer, acted: this.#hasActed() };
    const text = this.conversation.parts.aids.has('nudges') && this.#nudges.noteFor(facts);
    if (!text) return false;
    this.tally.mended.push('nudges');
    this.#demandCallIfIdle();
    this.#askAgain('it stopped short of the work', { text });
    return true;
  }

  async #handBackFailingTests(runCommand: (command: string) => Promise<ResultEntry>): Promise<boolean> {
    const { parts } = this.conversation;
    const { results, mended } = this.tally;
    const changed = results.flatMap((result) => result.changed ?? []);
    const wanted = parts.aids.has('auto-test') && this.#testHandbacks < MAX_TEST_HANDBACKS && changed.length > 0;
    const command = wanted && (await parts.testCommand(changed));
    if (!command || !testsAreDue(results, command)) return false;
    const result = await runCommand(command);
    if (!testsFailed(result)) return false;
    this.#testHandbacks++;
    mended.push('auto-test');
    this.#askAgain('the tests fail', {
      text: 'I ran the tests, and they fail. If your task is the cause, fix the code; if not, say so.',
      attachments: [{ name: command, text: result.text }],
    });
    return true;
  }

  #hasActed(): boolean {
    const readOnly = this.conversation.parts.permissions.mode === 'read-only';
    return readOnly || this.tally.results.some(({ changed, outcome }) => changed || outcome === 'refused');
  }

  #demandCall(except?: string): void {
    this.#owed = this.conversation.tools.filter(({ name, external }) => !external && name !== except);
  }

  #demandCallIfIdle(): void {
    if (!this.#hasActed() && asksForChange(this.task)) this.#demandCall();
  }

  #askAgain(problem: string, note: UserInput): void {
    this.conversation.parts.emit({ type: 'notice', level: 'info', text: `Asking the model again: ${problem}.` });
    this.#tell(note);
  }

  #tell(note: UserInput): void {
    this.conversation.record({ type: 'note', from: 'lcode', ...note });
  }
}
