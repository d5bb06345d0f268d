// Tokens that stand around calls and say nothing themselves, so that a missing or stray one does no harm.
import type { Syntax } from '../syntax.js';
import { INVOKE_PREFIXES } from './xml.js';

const ELEMENTS = [
  ...INVOKE_PREFIXES.flatMap((prefix) => [`${prefix}tool_calls`, `${prefix}function_calls`]),
  'minimax:tool_call',
  'tools',
];
const TOKENS = [
  ...ELEMENTS.flatMap((name) => [`<${name}>`, `</${name}>`]),
  ...['</tool_call>', '</function>', '<|tool_response>', '<|call|>', '<|end|>', '<|eom_id|>', '<|im_end|>'],
  ...['<|tool_calls_section_begin|>', '<|tool_calls_section_end|>', '<|tool_call_end|>'],
];

export const wrappers: Syntax = {
  marked: false,
  read: (cursor) => (cursor.eat(...TOKENS) ? [] : undefined),
};

/** A rule around bare calls. It counts only until the reply holds prose. */
export const rule: Syntax = {
  marked: false,
  startsLine: true,
  read: (cursor) => (cursor.eat('---\n') ? [] : undefined),
};

/** A result that the model made up. Whatever follows was built on it, so it ends the reply as a broken call does. */
export const inventedResult: Syntax = {
  marked: true,
  startsLine: true,
  read: (cursor) => (cursor.eat('<tool_response>', '<tool_result>', '[TOOL_RESULTS]') ? 'broken' : undefined),
};

export const DATA_OPENERS = ['{', 'result:', 'Result:', 'output:', 'Output:', 'Observation:'];

/** The same with no tag. It counts only where the reply has held nothing but calls, and no other syntax fits. */
export const inventedData: Syntax = {
  marked: true,
  startsLine: true,
  read: (cursor) => (cursor.eat(...DATA_OPENERS) ? 'broken' : undefined),
};
