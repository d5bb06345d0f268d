import { unescapeControlTokens } from '../core/control-tokens.js';
import type { ToolCall } from '../core/conversation.js';
import type { Effect } from '../core/effect.js';
import type { ResultEntry } from '../core/entry.js';
import { ArgumentsError, messageOf, Refused, UserError } from '../core/errors.js';
import type { MadeCall, RunHooks } from '../core/extension.js';
import type { Purpose, Ruling } from '../core/permission.js';
import { oneLine, stripControls } from '../core/text.js';
import type { PreparedCall, Tool, ToolOutput } from '../core/tool.js';
import type { AgentOptions } from './options.js';

export interface CallContext {
  options: AgentOptions;
  hooks: readonly RunHooks[];
  tools: readonly Tool[];
  maxChars: number;
  /** Why the call must not run, if that is known already. */
  fault?: string;
  isUnseen?: boolean;
  purpose?: Purpose;
  signal: AbortSignal;
}

type CallEnding = ToolOutput & Pick<ResultEntry, 'outcome' | 'diff' | 'changed'> & Pick<MadeCall, 'invalid'>;

/** Prepares a call, gets it approved and runs it. Whatever happens, the call gets a result. */
export async function runCall(call: ToolCall, context: CallContext): Promise<MadeCall & { repairs?: string[] }> {
  const { options, tools, maxChars, signal } = context;
  const tool = tools.find(({ name }) => name === call.name);
  const subject = subjectOf(call, tool);
  let prepared: PreparedCall | undefined;
  let ending: CallEnding;
  let waitedMs = 0;
  const showRunning = () =>
    options.emit({ type: 'activity', activity: { kind: 'running', callId: call.id, tool: call.name, subject } });
  /** The time that the user takes over a question is not the call's. */
  async function asking(question: Promise<Ruling>): Promise<Ruling> {
    const since = performance.now();
    const ruling = await question;
    if (ruling.by !== 'user') return ruling;
    waitedMs += performance.now() - since;
    showRunning();
    return ruling;
  }
  try {
    signal.throwIfAborted();
    if (context.fault) throw new UserError(context.fault);
    showRunning();
    if (!tool) throw unknownTool(call, context);
    prepared = await tool.prepare(unescaped(call.arguments));
    ending = await approveAndRun(call, prepared, context, asking);
  } catch (error) {
    ending = failure(error, signal);
  }
  const { repairs, invalid, polled, ...rest } = ending;
  const text = await options.fitOutput(stripControls(ending.text), maxChars);
  const result: ResultEntry = { type: 'result', callId: call.id, name: call.name, subject, ...rest, text };
  return { call, result, effect: prepared?.effect, invalid, polled, repairs, waitedMs };
}

async function approveAndRun(
  call: ToolCall,
  { effect, run }: PreparedCall,
  context: CallContext,
  asking: (question: Promise<Ruling>) => Promise<Ruling>,
): Promise<CallEnding> {
  const { options, hooks, maxChars, signal } = context;
  const { permissions, extensions, emit } = options;
  const callId = call.id;
  for (const each of hooks) {
    const skipped = await each.beforeCall?.(call, effect);
    if (skipped) return { outcome: 'ok', text: skipped, summary: 'skipped' };
  }
  for (const each of hooks) await each.checkCall?.(call, effect);

  const report = (about: Effect, ruling: Ruling, outcome?: string): void => {
    for (const extension of extensions) extension.onRuling?.(about, ruling, outcome);
  };
  const insist = (about: Effect, ruling: Ruling): Ruling => {
    if (ruling.allowed) return ruling;
    report(about, ruling);
    throw new Refused(ruling.reason);
  };
  let ruling = insist(effect, await asking(permissions.check(effect, signal, callId, context.purpose)));
  const confirm = async (reason: string, always?: string): Promise<void> => {
    ruling = insist(effect, await asking(permissions.confirm({ callId, effect, reason, always }, signal)));
  };
  const watchers = [];
  for (const each of hooks) watchers.push(await each.beforeRun?.(effect, { signal, confirm }));

  let ending: CallEnding;
  try {
    signal.throwIfAborted();
    const progress = (text: string) => emit({ type: 'output', callId, text });
    const permit = async (later: Effect) =>
      report(later, insist(later, await permissions.check(later, signal, callId)));
    const output = await run({ callId, isUnseen: context.isUnseen, signal, maxChars, progress, permit });
    const outcome = signal.aborted && effect.kind === 'shell' ? 'interrupted' : 'ok';
    ending = { ...output, outcome, diff: effect.kind === 'write' ? effect.diff : undefined };
  } catch (error) {
    ending = failure(error, signal);
  }
  report(effect, ruling, ending.summary);
  const changed = (await Promise.all(watchers.map((findChanges) => findChanges?.() ?? []))).flat();
  return changed.length ? { ...ending, changed } : ending;
}

function unknownTool({ name }: ToolCall, { tools, options }: CallContext): UserError {
  const why = options.permissions.mode === 'read-only' ? ' This session is read-only.' : '';
  return new UserError(
    `There is no tool named ${oneLine(name, 60)}.${why} The tools are: ${tools.map((tool) => tool.name).join(', ')}.`,
  );
}

function failure(error: unknown, signal: AbortSignal): CallEnding {
  if (signal.aborted)
    return { outcome: 'interrupted', text: 'Error: interrupted by the user.', summary: 'interrupted' };
  const message = messageOf(error);
  if (error instanceof Refused) return { outcome: 'refused', text: `Error: ${message}`, summary: message };
  const summary = oneLine(message.split('\n')[0] ?? '', 200);
  return { outcome: 'failed', text: `Error: ${message}`, summary, invalid: error instanceof ArgumentsError };
}

function unescaped(args: ToolCall['arguments']): ToolCall['arguments'] {
  return Object.fromEntries(
    Object.entries(args).map(([key, value]) => [key, typeof value === 'string' ? unescapeControlTokens(value) : value]),
  );
}

/** What a call is about: its first text argument in the schema's order. */
function subjectOf({ arguments: args }: ToolCall, tool: Tool | undefined): string {
  const values = [...Object.keys(tool?.parameters.properties ?? {}).map((key) => args[key]), ...Object.values(args)];
  const first = values.find((value) => typeof value === 'string') ?? '';
  return tool?.shorten?.(first) ?? first;
}
