import { marked } from 'marked';
import { expect, test } from 'vitest';
import { toMarkdown } from '../../../src/extensions/sessions/markdown.js';

const request = (id, text) => ({ type: 'request', id, at: '', text });
const result = { type: 'result', name: 'read_file', subject: '<b>.md', summary: '3 lines', outcome: 'ok' };
const tokensOf = (entries, type) => marked.lexer(toMarkdown(entries)).filter((token) => token.type === type);

test("a file's text stays in its code block, and its name stays text", () => {
  const text = '````\n# Not a heading\n<script>';
  const entries = [request('1', 'Read it'), { ...result, text: `\x1b[2J${text}` }];
  expect(tokensOf(entries, 'code')).toMatchObject([{ text }]);
  expect(marked.parse(toMarkdown(entries))).not.toMatch(/<b>|<script>/);
});

test('an unclosed code block swallows no later turn, and rewound turns are left out', () => {
  const entries = [
    request('1', 'First\n```'),
    { type: 'reply', text: '```js\nlet a', calls: [] },
    request('2', 'Taken back'),
    { type: 'title', title: 'My name' },
    { type: 'rewind', requestId: '2' },
    request('3', 'Second'),
  ];
  expect(tokensOf(entries, 'heading').map(({ text }) => text)).toEqual(['My name', 'You', 'lcode', 'You', 'lcode']);
  expect(toMarkdown(entries)).not.toContain('Taken back');
});
