// <｜DSML｜invoke name="read_file"><｜DSML｜parameter name="path" string="true">a.txt</｜DSML｜parameter></｜DSML｜invoke>:
// DeepSeek. MiniMax writes the same elements with no prefix.
import { parseLiteral } from '../literal.js';
import { callOf, type Syntax, TOOL_NAME } from '../syntax.js';
import { readElementText } from './elements.js';

export const INVOKE_PREFIXES = ['｜DSML｜', '｜｜DSML｜｜', '|DSML|', '||DSML||', ''];
const OPENERS = INVOKE_PREFIXES.map((prefix) => `<${prefix}invoke name="`);

export const invoke: Syntax = {
  marked: true,
  read(cursor) {
    const opener = cursor.eat(...OPENERS);
    if (!opener) return undefined;
    const prefix = INVOKE_PREFIXES[OPENERS.indexOf(opener)];
    const parameter = `<${prefix}parameter name="`;
    const closer = `</${prefix}invoke>`;
    const name = cursor.run(TOOL_NAME);
    if (!cursor.eat('">')) return 'broken';
    const entries: [string, unknown][] = [];
    while (cursor.next(parameter)) {
      const key = cursor.run(/[^"<>]*/y);
      const tagEnd = cursor.eat('">', '" string="true">', '" string="false">');
      const text = tagEnd && readElementText(cursor, `</${prefix}parameter>`, [parameter, closer]);
      if (text === undefined || text.includes(parameter)) return 'broken';
      entries.push([key, tagEnd?.includes('false') ? (parseLiteral(text) ?? text) : text]);
    }
    return cursor.eat(closer) ? callOf(name, Object.fromEntries(entries)) : 'broken';
  },
};
