// read_file{"path": "a.txt"} and read_file(path="a.txt"): what is left when a server strips the control tokens.
import type { RawCall } from '../../../core/model.js';
import { Cursor } from '../../aliases/cursor.js';
import { readLiteral } from '../../aliases/literal.js';
import { fitsTool } from '../../aliases/resolve-call.js';
import { toolsNamed } from '../../aliases/tool-names.js';
import { type Syntax, TOOL_NAME } from '../syntax.js';
import { readKeywordCall } from './python.js';

export const named: Syntax = {
  marked: false,
  startsLine: true,
  read(cursor, tools) {
    // Only the start of an offered name is worth waiting for: every line of prose begins with some word.
    const isOffered = cursor.sees(...tools.flatMap(({ name }) => [`${name}{`, `${name} {`, `${name}(`]));
    const ahead = new Cursor(cursor.text, cursor.at);
    const name = ahead.run(TOOL_NAME);
    if (!isOffered && !(ahead.sees('{"') && toolsNamed(name, tools).length)) return undefined;
    cursor.at = ahead.at;
    const call = readAfterName(cursor, name);
    return call && fitsTool(call, tools) ? [call] : undefined;
  },
};

/** Reads the arguments after a name: `{…}`, `({…})` or `(key=value, …)`. */
export function readAfterName(cursor: Cursor, name: string): RawCall | undefined {
  const isWrapped = cursor.skipSpace().sees('({') && cursor.eat('(');
  if (!cursor.sees('{')) return readKeywordCall(cursor, name);
  const args = readLiteral(cursor);
  return args && (!isWrapped || cursor.next(')')) ? { name, arguments: args } : undefined;
}
