// <|tool_call>call:read_file{path:<|"|>a.txt<|"|>}<tool_call|>: Gemma 4, and FunctionGemma with other tokens.
import { readLiteral } from '../literal.js';
import { callOf, type Syntax, TOOL_NAME } from '../syntax.js';

export const gemma: Syntax = {
  marked: true,
  read(cursor) {
    if (!cursor.eat('<|tool_call>', '<start_function_call>')) return undefined;
    if (!cursor.next('call:')) return cursor.done ? 'broken' : undefined;
    const name = cursor.run(TOOL_NAME);
    const args = cursor.skipSpace().sees('{') && readLiteral(cursor);
    cursor.next('<tool_call|>', '<end_function_call>');
    return callOf(name, args);
  },
};
