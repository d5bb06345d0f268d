// {"name": "read_file", "arguments": {"path": "a.txt"}}, alone or in a list: Qwen2.5, Llama 3, SmolLM2.

import type { ToolSchema } from '../../../core/conversation.js';
import { type Fields, isFields } from '../../../core/fields.js';
import type { RawCall } from '../../../core/model.js';
import { Cursor } from '../../aliases/cursor.js';
import { readKey, readLiteral, readString } from '../../aliases/literal.js';
import { fitsTool } from '../../aliases/resolve-call.js';
import { toolsNamed } from '../../aliases/tool-names.js';
import type { Syntax } from '../syntax.js';

const NAME_KEYS = ['name', 'tool', 'tool_name', 'function', 'action'];
const ARGUMENT_KEYS = ['arguments', 'parameters', 'args', 'params', 'input', 'tool_input', 'action_input'];
const ENVELOPE_KEYS = ['tool_calls', 'tool_call', 'function_call', 'function'];

export const json: Syntax = {
  marked: false,
  read(cursor, tools) {
    const ahead = new Cursor(cursor.text, cursor.at);
    const start = howItStarts(ahead, tools);
    cursor.hitEnd ||= ahead.hitEnd;
    if (!start) return undefined;
    const value = readLiteral(cursor);
    if (value === undefined) return start === 'names-a-tool' ? 'broken' : undefined;
    const calls = callsIn(value);
    if (!calls?.every(({ name }) => toolsNamed(name, tools).length)) return undefined;
    // Other data can share a tool's name, as a package.json does, and more easily still one of its aliases.
    const items = [value].flat().filter(isFields);
    const isShapedAsCall = items.every((item) => [...ARGUMENT_KEYS, ...ENVELOPE_KEYS].some((key) => key in item));
    const hasExactNames = calls.every(({ name }) => tools.some((tool) => tool.name === name));
    if (items.some(isDefinition) || !(isShapedAsCall || hasExactNames)) return undefined;
    if (calls.every((call) => fitsTool(call, tools))) return calls;
    return isShapedAsCall ? 'broken' : undefined;
  },
};

/** The calls that a JSON value stands for, if all of it does. */
export function callsIn(value: unknown): RawCall[] | undefined {
  if (Array.isArray(value)) {
    const lists = value.map(callsIn);
    return lists.length && lists.every((calls) => calls !== undefined) ? lists.flat() : undefined;
  }
  if (!isFields(value)) return undefined;
  const nameKey = NAME_KEYS.find((key) => typeof value[key] === 'string');
  if (!nameKey) return callsIn(ENVELOPE_KEYS.map((key) => value[key]).find(Boolean));
  const { [nameKey]: name, ...rest } = value;
  const argumentsKey = ARGUMENT_KEYS.find((key) => key in rest);
  return [{ name: String(name), arguments: argumentsKey ? rest[argumentsKey] : rest }];
}

function isDefinition(item: Fields): boolean {
  return isFields(item.function) ? isDefinition(item.function) : 'description' in item && 'parameters' in item;
}

/** Judges by the first field, so that ordinary JSON is not held back while it streams. */
function howItStarts(cursor: Cursor, tools: readonly ToolSchema[]): 'names-a-tool' | 'may-be-a-call' | undefined {
  if (cursor.eat('[')) cursor.skipSpace();
  if (!cursor.eat('{')) return undefined;
  const key = readKey(cursor) ?? '';
  const text = [...NAME_KEYS, 'type', 'id'].includes(key) ? readString(cursor.skipSpace()) : undefined;
  if (text === undefined) return [...ARGUMENT_KEYS, ...ENVELOPE_KEYS].includes(key) ? 'may-be-a-call' : undefined;
  if (NAME_KEYS.includes(key)) return toolsNamed(text, tools).length ? 'names-a-tool' : undefined;
  return /^(function|tool|call)/.test(text) ? 'may-be-a-call' : undefined;
}
