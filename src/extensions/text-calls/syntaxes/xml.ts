import type { ToolSchema } from '../../../core/conversation.js';
import type { Cursor } from '../../aliases/cursor.js';
import { parseLiteral, readLiteral } from '../../aliases/literal.js';
import { callOf, type Reading, type Syntax, TOOL_NAME } from '../syntax.js';

/**
 * Reads the raw text of an element. Nothing in it is escaped, so a file's content may hold the closing tag itself:
 * the real one is the first that is followed by one of `followers`.
 */
function readElementText(cursor: Cursor, closer: string, followers: string[]): string | undefined {
  const start = cursor.at;
  while (cursor.until(closer) !== undefined) {
    const end = cursor.at - closer.length;
    if (cursor.skipSpace().sees(...followers)) return cursor.text.slice(start, end);
  }
  return undefined;
}

// <function=read_file><parameter=path>a.txt</parameter></function>: Qwen3-coder and later.
// Llama 3.1 puts JSON inside the same element.

const PARAMETER = '<parameter=';
const CLOSERS = ['</function>', '</tool_call>'];

export const qwenXml: Syntax = {
  marked: true,
  read(cursor) {
    if (!cursor.eat('<function=')) return undefined;
    const name = cursor.run(TOOL_NAME);
    if (!cursor.eat('>')) return 'broken';
    if (cursor.skipSpace().sees('{')) {
      const args = readLiteral(cursor);
      return cursor.next(...CLOSERS) ? callOf(name, args) : 'broken';
    }
    const entries: [string, string][] = [];
    while (cursor.eat(PARAMETER)) {
      const key = cursor.run(/[^\s<>]*/y);
      const value = cursor.eat('>') && readElementText(cursor, '</parameter>', [PARAMETER, ...CLOSERS]);
      // An opener inside a value is either content or the next parameter after a forgotten closer.
      if (value === undefined || value.includes(`\n${PARAMETER}`)) return 'broken';
      entries.push([key, value.replace(/^\r?\n|\r?\n$/g, '')]);
    }
    return cursor.eat(...CLOSERS) ? callOf(name, Object.fromEntries(entries)) : 'broken';
  },
};

// <｜DSML｜invoke name="read_file"><｜DSML｜parameter name="path" string="true">a.txt</｜DSML｜parameter></｜DSML｜invoke>:
// DeepSeek. MiniMax writes the same elements with no prefix, and MiniCPM calls them function and param.

export const INVOKE_PREFIXES = ['｜DSML｜', '｜｜DSML｜｜', '|DSML|', '||DSML||', ''];
const ELEMENTS = [...INVOKE_PREFIXES.map((prefix) => [`${prefix}invoke`, `${prefix}parameter`]), ['function', 'param']];
const OPENERS = ELEMENTS.map(([outer]) => `<${outer} name="`);
const CDATA = /^<!\[CDATA\[(.*)\]\]>$/s;

export const invoke: Syntax = {
  marked: true,
  read(cursor) {
    const opener = cursor.eat(...OPENERS);
    if (!opener) return undefined;
    const [outer, inner] = ELEMENTS[OPENERS.indexOf(opener)] ?? [];
    const parameter = `<${inner} name="`;
    const closer = `</${outer}>`;
    const name = cursor.run(TOOL_NAME);
    if (!cursor.eat('">')) return 'broken';
    const entries: [string, unknown][] = [];
    while (cursor.next(parameter)) {
      const key = cursor.run(/[^"<>]*/y);
      const tagEnd = cursor.eat('">', '" string="true">', '" string="false">');
      const text = tagEnd && readElementText(cursor, `</${inner}>`, [parameter, closer]);
      if (text === undefined || text.includes(parameter)) return 'broken';
      entries.push([key, tagEnd?.includes('false') ? (parseLiteral(text) ?? text) : text.replace(CDATA, '$1')]);
    }
    return cursor.eat(closer) ? callOf(name, Object.fromEntries(entries)) : 'broken';
  },
};

// <tool_call>read_file<arg_key>path</arg_key><arg_value>a.txt</arg_value></tool_call>: GLM.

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
