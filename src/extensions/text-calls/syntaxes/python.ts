// [read_file(path="a.txt", offset=2)]: the small Llama 3 models.
import type { RawCall } from '../../../core/model.js';
import type { Cursor } from '../../aliases/cursor.js';
import { readFields, readItems } from '../../aliases/literal.js';
import { fitsTool } from '../../aliases/resolve-call.js';
import { toolsNamed } from '../../aliases/tool-names.js';
import { type Syntax, TOOL_NAME } from '../syntax.js';

const CALL_START = /^\(\s*(\w+\s*=|["'])/;

export const pythonList: Syntax = {
  marked: false,
  read(cursor, tools) {
    if (!cursor.eat('[')) return undefined;
    let isMeant = false;
    const calls = readItems(cursor, ']', () => {
      const name = cursor.run(TOOL_NAME);
      if (!cursor.sees('(') || !toolsNamed(name, tools).length) return undefined;
      // `[glob(p) for p in patterns]` is only Python.
      isMeant ||=
        tools.some((tool) => tool.name === name) && CALL_START.test(cursor.text.slice(cursor.at, cursor.at + 40));
      return readKeywordCall(cursor, name);
    });
    if (calls?.length && calls.every((call) => fitsTool(call, tools))) return calls;
    return isMeant ? 'broken' : undefined;
  },
};

/** Reads the `(key=value, …)` after a name. */
export function readKeywordCall(cursor: Cursor, name: string): RawCall | undefined {
  const args = cursor.eat('(') && readFields(cursor, ')');
  return args ? { name, arguments: args } : undefined;
}
