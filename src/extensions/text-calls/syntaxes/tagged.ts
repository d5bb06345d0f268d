// <tool_call>…</tool_call>, which many families share, each with its own inside.
import type { ToolSchema } from '../../../core/conversation.js';
import type { RawCall } from '../../../core/model.js';
import type { Cursor } from '../../aliases/cursor.js';
import { readLiteral, skipStrayBrackets } from '../../aliases/literal.js';
import { type Reading, type Syntax, TOOL_NAME } from '../syntax.js';
import { callsIn } from './json.js';
import { readAfterName } from './named.js';
import { invoke, qwenXml, readGlm } from './xml.js';

export const tagged: Syntax = {
  marked: true,
  read(cursor, tools) {
    if (!cursor.eat('<tool_call>', '<function_call>', '<|python_tag|>')) return undefined;
    const isFenced = cursor.next('```json', '```xml', '```');
    const reading = readInside(cursor.skipSpace(), tools);
    if (!Array.isArray(reading)) return reading;
    if (isFenced) cursor.next('```');
    // The closer is often the server's stop word, so a complete call counts without it.
    cursor.next('</tool_call>', '</function_call>');
    return reading;
  },
};

function readInside(cursor: Cursor, tools: readonly ToolSchema[]): Reading {
  if (cursor.done) return 'broken';
  if (cursor.sees('{', '[')) return readJsonCalls(cursor);
  if (cursor.sees('<')) return qwenXml.read(cursor, tools) ?? invoke.read(cursor, tools) ?? 'broken';
  const word = cursor.run(TOOL_NAME);
  if (!word) return undefined;
  if (cursor.skipSpace().sees('{', '(')) {
    const call = readAfterName(cursor, word);
    return call ? [call] : 'broken';
  }
  // Other words after the tag are prose about the tag.
  return readGlm(cursor, word, tools) ?? (cursor.done || cursor.sees('<') ? 'broken' : undefined);
}

/** Reads one or more JSON values that must all be calls. */
export function readJsonCalls(cursor: Cursor): Reading {
  const lists: RawCall[][] = [];
  do {
    const calls = callsIn(readLiteral(cursor));
    if (!calls) return 'broken';
    lists.push(calls);
    skipStrayBrackets(cursor);
    cursor.eat(',', ';');
  } while (cursor.skipSpace().sees('{'));
  // A quote next means that a string ended early, at a quote that should have been escaped.
  return cursor.sees('"', "'") ? 'broken' : lists.flat();
}
