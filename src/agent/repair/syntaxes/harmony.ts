// <|channel|>commentary to=functions.read_file <|constrain|>json<|message|>{"path": "a.txt"}: gpt-oss,
// with or without its control tokens.
import { readLiteral } from '../literal.js';
import { callOf, type Syntax, TOOL_NAME } from '../syntax.js';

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
