import { readItems, readLiteral } from '../../aliases/literal.js';
import { callOf, type Syntax, TOOL_NAME } from '../syntax.js';
import { readKeywordCall } from './python.js';
import { readJsonCalls } from './tagged.js';

// <|tool_call>call:read_file{path:<|"|>a.txt<|"|>}<tool_call|>: Gemma 4, and FunctionGemma with other tokens.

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

// [TOOL_CALLS]read_file[ARGS]{"path": "a.txt"}: Devstral and Mistral. Older ones follow the token with a JSON list.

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

// <|channel|>commentary to=functions.read_file <|constrain|>json<|message|>{"path": "a.txt"}: gpt-oss,
// with or without its control tokens.

const CHANNELS = ['commentary', 'analysis'];
const OPENERS = [
  ...CHANNELS.flatMap((channel) => [`<|start|>assistant<|channel|>${channel} to=`, `<|channel|>${channel} to=`]),
  ...CHANNELS.flatMap((channel) => [`assistant${channel} to=`, `${channel} to=`]),
  '<|start|>assistant to=',
  'to=functions.',
];
const HEADER_WORDS = ['<|channel|>', '<|constrain|>', '<|message|>', ...CHANNELS, 'json', 'code'];

export const harmony: Syntax = {
  marked: true,
  read(cursor) {
    if (!cursor.eat(...OPENERS)) return undefined;
    const name = cursor.run(TOOL_NAME);
    while (cursor.next(...HEADER_WORDS));
    return callOf(name, cursor.sees('{') && readLiteral(cursor));
  },
};

// <|tool_call_begin|>functions.read_file:0<|tool_call_argument_begin|>{"path": "a.txt"}<|tool_call_end|>: Kimi.

export const kimi: Syntax = {
  marked: true,
  read(cursor) {
    if (!cursor.eat('<|tool_call_begin|>')) return undefined;
    const name = cursor.skipSpace().run(TOOL_NAME).replace(/:\d+$/, '');
    return cursor.next('<|tool_call_argument_begin|>') ? callOf(name, readLiteral(cursor)) : 'broken';
  },
};

// <|tool_call_start|>[read_file(path="a.txt")]<|tool_call_end|>: LFM2, which can be told to write JSON there.

export const lfm: Syntax = {
  marked: true,
  read(cursor) {
    if (!cursor.eat('<|tool_call_start|>')) return undefined;
    if (cursor.skipSpace().sees('{', '[{')) return readJsonCalls(cursor);
    const readCall = () => readKeywordCall(cursor, cursor.skipSpace().run(TOOL_NAME));
    if (cursor.eat('[')) return readItems(cursor, ']', readCall) ?? 'broken';
    const call = readCall();
    return call ? [call] : 'broken';
  },
};
