import { isDeepStrictEqual } from 'node:util';
import type { ToolSchema } from '../../core/conversation.js';
import { type Fields, isFields } from '../../core/fields.js';
import type { RawCall } from '../../core/model.js';
import type { Tool } from '../../core/tool.js';
import { renameArguments } from './argument-names.js';
import { coerceFields, propertiesOf, requiredOf } from './coerce.js';
import { parseLiteral } from './literal.js';
import { toolsNamed } from './tool-names.js';
import { nameByArguments, translateArguments } from './translate.js';

type Offered = ToolSchema & Pick<Tool, 'external'>;

export interface ResolvedCall {
  name: string;
  arguments: Fields;
  repaired: boolean;
  /** Why the call must not run, in words for the model. */
  fault?: string;
}

/** Turns a call into the offered tool's own name, argument names and types, wherever there is just one reading. */
export function resolveCall(call: RawCall, tools: readonly Offered[]): ResolvedCall {
  const given = fieldsOf(call.arguments);
  const tool = chooseTool(nameByArguments(call.name, given ?? {}), given ?? {}, tools);
  const asGiven = { name: tool?.name ?? call.name, arguments: given ?? {}, repaired: false };
  if (!tool) return asGiven;
  if (!given) return { ...asGiven, fault: 'The arguments are not complete, valid JSON. Send the call again.' };
  const args = argumentsFor(tool, given);
  if (typeof args === 'string') return { ...asGiven, fault: args };
  const repaired = tool.name !== call.name || !isDeepStrictEqual(args, call.arguments ?? {});
  return { name: tool.name, arguments: args, repaired };
}

/** Whether a call names an offered tool and has the arguments that it requires. */
export function fitsTool(call: RawCall, tools: readonly ToolSchema[]): boolean {
  const { name, arguments: args, fault } = resolveCall(call, tools);
  const tool = tools.find((it) => it.name === name);
  return tool !== undefined && !fault && hasRequired(tool, args);
}

function fieldsOf(args: unknown): Fields | undefined {
  if (typeof args !== 'string') return isFields(args) ? args : (args ?? null) === null ? {} : undefined;
  const parsed = args.trim() ? parseLiteral(args) : {};
  return parsed === undefined ? undefined : fieldsOf(parsed);
}

function chooseTool(name: string, args: Fields, tools: readonly Offered[]): Offered | undefined {
  const named = toolsNamed(name, tools);
  const fitting = named.filter((tool) => hasRequired(tool, fieldsOrNone(argumentsFor(tool, args))));
  const fittingAsSpelt = fitting.filter((tool) =>
    Object.keys(args).every((key) => key in propertiesOf(tool.parameters)),
  );
  return [named, fitting, fittingAsSpelt].find((candidates) => candidates.length === 1)?.[0];
}

const fieldsOrNone = (args: Fields | string): Fields => (typeof args === 'string' ? {} : args);

/** Or else what is wrong with them. */
function argumentsFor(tool: Offered, given: Fields): Fields | string {
  const known = Object.keys(propertiesOf(tool.parameters));
  const renamed = renameArguments(unwrap(given, known), known, !tool.external);
  if (tool.external) return coerceFields(renamed, tool.parameters);
  const translated = translateArguments(tool.name, renamed);
  if (typeof translated === 'string') return translated;
  // In the schema's order: some of Ollama's parsers shuffle the keys, and a model copies what it finds in its history.
  const entries = known.map((key) => [key, translated[key]] as const).filter(([, value]) => value !== undefined);
  const kept = Object.fromEntries(entries);
  const coerced = coerceFields(kept, tool.parameters);
  for (const [key, value] of entries) if (!maySerialise(key, value, kept)) coerced[key] = value;
  return coerced;
}

/** Only file text can be meant as JSON, and a list of strings may as well be lines unless the file is JSON. */
function maySerialise(key: string, value: unknown, args: Fields): boolean {
  if (typeof value !== 'object' || value === null) return true;
  if (['path', 'command', 'pattern', 'glob', 'old_string', 'new_string', 'url'].includes(key)) return false;
  return key !== 'content' || !Array.isArray(value) || (typeof args.path === 'string' && /\.json$/i.test(args.path));
}

/** Takes the arguments out of a second envelope, as in `{"arguments": {"path": …}}`. */
function unwrap(args: Fields, known: string[]): Fields {
  const [key = '', ...others] = Object.keys(args).filter((it) => it !== 'name' || known.includes(it));
  const isEnvelope =
    !others.length && known.length > 0 && !known.includes(key) && /^(arg(ument)?s|param(eter)?s|input)$/.test(key);
  return (isEnvelope && fieldsOf(args[key])) || args;
}

function hasRequired(tool: ToolSchema, args: Fields): boolean {
  return requiredOf(tool.parameters).every((key) => args[key] !== undefined);
}
