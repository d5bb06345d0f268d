import type { Aid } from '../core/aids.js';
import { unescapeControlTokens } from '../core/control-tokens.js';
import type { ToolCall } from '../core/conversation.js';
import type { Effect } from '../core/effect.js';
import type { ResultEntry } from '../core/entry.js';
import { ArgumentsError, messageOf, UserError } from '../core/errors.js';
import type { Ruling } from '../core/permission.js';
import { oneLine, stripControls } from '../core/text.js';
import type { PreparedCall, RunContext, Tool } from '../core/tool.js';
import type { AgentParts } from './parts.js';

interface CallContext {
  parts: AgentParts;
  tools: readonly Tool[];
  maxChars: number;
  /** Why the call must not run, if that is known already. */
  fault?: string;
  signal: AbortSignal;
}

type Ending = Omit<ResultEntry, 'type' | 'callId' | 'name' | 'subject'> & Partial<Omit<CallOutcome, 'result'>>;

export interface CallOutcome {
  result: ResultEntry;
  mended: Aid[];
  /** Its arguments did not fit the tool's schema. */
  invalid: boolean;
}

class Refused extends Error {}

/** Prepares a call, gets it approved and runs it. Whatever happens, the call gets a result. */
export async function runCall(call: ToolCall, context: CallContext): Promise<CallOutcome> {
  const { parts, maxChars, signal } = context;
  const subject = subjectOf(call, parts.project);
  let ending: Ending;
  try {
    signal.throwIfAborted();
    if (context.fault) throw new UserError(context.fault);
    parts.emit({ type: 'activity', activity: { kind: 'running', tool: call.name, subject } });
    ending = await approveAndRun(await toolFor(call, context).prepare(unescaped(call.arguments)), context);
  } catch (error) {
    ending = failure(error, signal);
  }
  const { mended = [], invalid = false, ...rest } = ending;
  const text = await parts.fitOutput(stripControls(ending.text), maxChars);
  return { result: { type: 'result', callId: call.id, name: call.name, subject, ...rest, text }, mended, invalid };
}

async function approveAndRun({ effect, run }: PreparedCall, context: CallContext): Promise<Ending> {
  const { parts, signal } = context;
  const insist = (ruling: Ruling): Ruling => {
    if (ruling.allowed) return ruling;
    parts.audit(effect, ruling);
    throw new Refused(ruling.reason);
  };
  let ruling = insist(await parts.permissions.check(effect, signal));
  const confirm = async (reason: string, always?: string): Promise<void> => {
    ruling = insist(await parts.permissions.confirm({ effect, reason, always }, signal));
  };
  const findChanges = await parts.tracker.watch(effect, { signal, confirm });
  let ending: Ending;
  try {
    signal.throwIfAborted();
    const output = await run(runContext(context));
    const outcome = signal.aborted && effect.kind === 'shell' ? 'interrupted' : 'ok';
    ending = { ...output, outcome, diff: effect.kind === 'write' ? effect.diff : undefined };
  } catch (error) {
    ending = failure(error, signal);
  }
  parts.audit(effect, ruling, ending.summary);
  const changed = await findChanges();
  return changed.length ? { ...ending, changed } : ending;
}

function runContext({ parts, maxChars, signal }: CallContext): RunContext {
  return {
    signal,
    maxChars,
    progress: (text) => parts.emit({ type: 'output', text }),
    async permit(effect: Effect) {
      const ruling = await parts.permissions.check(effect, signal);
      parts.audit(effect, ruling);
      if (!ruling.allowed) throw new UserError(ruling.reason);
    },
  };
}

function toolFor({ name }: ToolCall, { tools, parts }: CallContext): Tool {
  const tool = tools.find((offered) => offered.name === name);
  if (tool) return tool;
  const why = parts.permissions.mode === 'read-only' ? ' This session is read-only.' : '';
  const names = tools.map((offered) => offered.name).join(', ');
  throw new UserError(`There is no tool named ${oneLine(name, 60)}.${why} The tools are: ${names}.`);
}

function failure(error: unknown, signal: AbortSignal): Ending {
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

function subjectOf({ arguments: args }: ToolCall, project: string): string {
  const inProject = typeof args.path === 'string' && args.path.startsWith(`${project}/`);
  const path = inProject ? String(args.path).slice(project.length + 1) : args.path;
  const telling = [args.command, args.pattern, path, ...Object.values(args)];
  return telling.find((value) => typeof value === 'string') ?? '';
}
