// <function=read_file><parameter=path>a.txt</parameter></function>: Qwen3-coder and later.
// Llama 3.1 puts JSON inside the same element.
import { readLiteral } from '../literal.js';
import { callOf, type Syntax, TOOL_NAME } from '../syntax.js';
import { readElementText } from './elements.js';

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
