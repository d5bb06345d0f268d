// <tool_call>read_file<arg_key>path</arg_key><arg_value>a.txt</arg_value></tool_call>: GLM.
import type { ToolSchema } from '../../../core/conversation.js';
import type { Cursor } from '../cursor.js';
import { callOf, type Reading } from '../syntax.js';
import { readElementText } from './elements.js';

const KEY = /[^\s<>]*/y;

/** Reads what follows the first word inside a call tag. */
export function readGlm(cursor: Cursor, word: string, tools: readonly ToolSchema[]): Reading {
  if (!cursor.skipSpace().sees('<arg_key>', '</arg_key>', '</tool_call>')) return undefined;
  // Without its opener, the first key is glued to the name.
  const isGlued = cursor.sees('</arg_key>');
  const name = isGlued ? longestNameAtStart(word, tools) : word;
  const entries: [string, string][] = [];
  let key = isGlued ? word.slice(name?.length) : cursor.eat('<arg_key>') && cursor.run(KEY);
  while (key) {
    if (!cursor.eat('</arg_key>') || !cursor.next('<arg_value>')) return 'broken';
    const value = readElementText(cursor, '</arg_value>', ['<arg_key>', '</tool_call>']);
    if (value === undefined || value.includes('</arg_key>')) return 'broken';
    entries.push([key, value]);
    key = cursor.eat('<arg_key>') && cursor.run(KEY);
  }
  return cursor.sees('</tool_call>') ? callOf(name, Object.fromEntries(entries)) : 'broken';
}

function longestNameAtStart(word: string, tools: readonly ToolSchema[]): string | undefined {
  const names = tools.map(({ name }) => name).filter((name) => word.startsWith(name));
  return names.sort((a, b) => b.length - a.length)[0];
}
