import type { JsonSchema, ToolCall, ToolSchema } from '../../core/conversation.js';
import type { ResultEntry, UserInput } from '../../core/entry.js';
import type { Conversation } from '../conversation.js';
import type { Interpretation } from '../interpret.js';
import type { CallOutcome } from '../run-call.js';
import { ANSWER, callFormat } from '../stream/prompted-tools.js';
import type { Stop, Tally } from '../tally.js';
import { LOOP_WARNING, LoopGuard } from './loop-guard.js';
import { asksForChange, Nudges } from './nudges.js';
import { Rewriter } from './rewriter.js';
import { MAX_SLIPS, SLIPS, type Slip } from './slips.js';
import { testsAreDue } from './tests-due.js';

const MAX_TEST_HANDBACKS = 2;
const COMPLAINT_CHARS = 700;

interface Coached {
  task: string;
  tally: Tally;
  signal: AbortSignal;
  runCommand(command: string): Promise<ResultEntry>;
}

type MadeCall = CallOutcome & { call: ToolCall };

/** Keeps a model going through one request, or stops it: what it is told after each reply, and how it is asked next. */
export class Coach {
  readonly #loopGuard = new LoopGuard();
  readonly #nudges = new Nudges();
  readonly #rewriter: Rewriter;
  /** The unusable replies since the last good one. */
  #slips: Slip[] = [];
  /** The tools of which the next reply has to call one. */
  #owed: readonly ToolSchema[] | undefined;
  /** The next reply, where the model has given it already. */
  #rewrite: ToolCall | undefined;
  /** The run of lcode's own that the model has been told is good news. */
  #passed: ResultEntry | undefined;
  #handbacksLeft = MAX_TEST_HANDBACKS;

  constructor(
    private readonly conversation: Conversation,
    private readonly request: Coached,
  ) {
    this.#rewriter = new Rewriter(conversation, request.task, request.tally);
  }

  takeRewrite(): Interpretation | undefined {
    const call = this.#rewrite;
    this.#rewrite = undefined;
    if (!call || this.#userHasSpoken()) return undefined;
    this.#owed = undefined;
    return { entry: { type: 'reply', text: '', calls: [call] }, mended: ['rewrite'] };
  }

  /** A small model repeats its slip whatever it is told, so what it owes is held to a schema. */
  termsOfNextReply(): { think: boolean; format?: JsonSchema } {
    const { parts } = this.conversation;
    const think = parts.think() && !this.#slips.includes('overthinks');
    const owed = this.#userHasSpoken() ? undefined : this.#owed;
    this.#owed = undefined;
    if (!owed || !parts.aids.has('strict-retry') || !parts.model().can.formatWithTools) return { think };
    this.request.tally.mended.push('strict-retry');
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

  beforeCall(call: ToolCall): Promise<void> {
    return this.#rewriter.beforeCall(call);
  }

  async afterCalls(made: MadeCall[]): Promise<Stop | undefined> {
    this.#slips = [];
    const verdicts = made.map(({ call, result }) => this.#loopGuard.see(call, result));
    const [last, verdict] = [made.at(-1), verdicts.at(-1)];
    if (this.conversation.parts.aids.has('loop-guard')) {
      if (verdict === 'stuck') {
        return { status: 'stuck', reason: 'The model kept making the same calls, with nothing changed.' };
      }
      if (verdict === 'warn') this.#tell({ text: LOOP_WARNING });
    }
    if (made.some(({ invalid }) => invalid)) this.#demandCall();
    if (verdicts.every((each) => each === 'redone')) this.#owed = [ANSWER];
    if (this.#retestsForNothing()) {
      this.#owed = [ANSWER];
      this.#tell({ text: 'What did you change in the code?' });
    }
    // A model that cannot get an edit right can often write the file whole.
    if (verdict === 'fails-again') this.#demandCall(last?.call.name);
    if (last) await this.#rewriteIfBotched(last);
    return undefined;
  }

  /** Whether an answer ends the request. If it does not, the model has been told why. */
  async accepts(answer: string): Promise<boolean> {
    this.#slips = [];
    if (this.#nudge(answer)) return false;
    const tests = await this.#runDueTests();
    if (tests?.tests?.passed !== false) return true;
    this.#handBack(tests);
    return false;
  }

  /** A tiny model seldom gets as far as an answer, so its changes are tested as they come. */
  async #rewriteIfBotched({ call, result, mended }: MadeCall): Promise<void> {
    await this.#rewriter.afterCall(call, result);
    const { path } = this.#rewriter;
    const { signal } = this.request;
    if (!path || result.outcome === 'refused' || signal.aborted) return;
    const tests = await this.#runDueTests();
    const failed = tests?.tests?.passed === false ? tests : undefined;
    if (failed || mended.includes('syntax-check') || !this.#changedFiles().includes(path)) {
      const complaint = await this.conversation.parts.fitOutput((failed ?? result).text, COMPLAINT_CHARS);
      this.#rewrite = await this.#rewriter.redo(complaint, signal);
      if (failed && !this.#rewrite) this.#handBack(failed);
    } else if (tests?.tests?.passed) {
      this.#passed = tests;
      this.#tell({ text: 'I ran the tests, and they pass. If the task is done, say what you did.' });
    }
  }

  #nudge(answer: string): boolean {
    const facts = { task: this.request.task, answer, acted: this.#hasActed() };
    const text = this.conversation.parts.aids.has('nudges') && this.#nudges.noteFor(facts);
    if (!text) return false;
    this.request.tally.mended.push('nudges');
    this.#demandCallIfIdle();
    this.#askAgain('it stopped short of the work', { text });
    return true;
  }

  async #runDueTests(): Promise<ResultEntry | undefined> {
    const { parts } = this.conversation;
    const changed = this.#changedFiles();
    const wanted = parts.aids.has('auto-test') && this.#handbacksLeft > 0 && changed.length > 0;
    const command = wanted && (await parts.testCommand(changed));
    if (!command || !testsAreDue(this.request.tally.results, command)) return undefined;
    const result = await this.request.runCommand(command);
    // One no is enough.
    if (result.outcome === 'refused') this.#handbacksLeft = 0;
    return result;
  }

  #handBack({ subject, text }: ResultEntry): void {
    this.#handbacksLeft--;
    this.request.tally.mended.push('auto-test');
    this.#askAgain('the tests fail', {
      text: 'I ran the tests, and they fail. If your task is the cause, fix the code; if not, say so.',
      attachments: [{ name: subject, text }],
    });
  }

  /** Told that the tests pass, a tiny model runs them itself, again and again. */
  #retestsForNothing(): boolean {
    const [before, last] = this.request.tally.results.slice(-2);
    return Boolean(before && before === this.#passed && last?.tests?.passed);
  }

  #changedFiles(): string[] {
    return this.request.tally.results.flatMap(({ changed }) => changed ?? []);
  }

  #userHasSpoken(): boolean {
    const last = this.conversation.entries.at(-1);
    return last?.type === 'note' && last.from === 'user';
  }

  #hasActed(): boolean {
    const readOnly = this.conversation.parts.permissions.mode === 'read-only';
    return readOnly || this.request.tally.results.some(({ changed, outcome }) => changed || outcome === 'refused');
  }

  #demandCall(except?: string): void {
    this.#owed = this.conversation.tools.filter(({ name, external }) => !external && name !== except);
  }

  #demandCallIfIdle(): void {
    if (!this.#hasActed() && asksForChange(this.request.task)) this.#demandCall();
  }

  #askAgain(problem: string, note: UserInput): void {
    this.conversation.parts.emit({ type: 'notice', level: 'info', text: `Asking the model again: ${problem}.` });
    this.#tell(note);
  }

  #tell(note: UserInput): void {
    this.conversation.record({ type: 'note', from: 'lcode', ...note });
  }
}
