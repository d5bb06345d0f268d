// [TOOL_CALLS]read_file[ARGS]{"path": "a.txt"}: Devstral and Mistral. Older ones follow the token with a JSON list.
import { readLiteral } from '../literal.js';
import { callOf, type Syntax, TOOL_NAME } from '../syntax.js';
import { readJsonCalls } from './tagged.js';

export const mistral: Syntax = {
  marked: true,
  read(cursor) {
    if (!cursor.eat('[TOOL_CALLS]')) return undefined;
    if (cursor.skipSpace().sees('[', '{')) return readJsonCalls(cursor);
    const name = cursor.run(TOOL_NAME);
    if (cursor.eat('[CALL_ID]')) cursor.run(TOOL_NAME);
    const hasArgsToken = cursor.next('[ARGS]');
    return hasArgsToken || cursor.sees('{') || cursor.done ? callOf(name, readLiteral(cursor)) : undefined;
  },
};
