import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeControlTokens, unescapeControlTokens } from '../../src/core/control-tokens.js';
import { count, formatDuration, formatWindow, oneLine, stripControls } from '../../src/core/text.js';

const textOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 });

test.each([
  ['a\x1b[2J\x1b[?1000hb\rc', 'ab\nc'],
  ['a\x1b]52;c;aGk=\x07b\x1bP+q\x1b\\c', 'abc'],
  ['a\x9b31mb\0\x7f\r\n\tc', 'ab\n\tc'],
])('strips the control sequences of %j', (text, expected) => {
  expect(stripControls(text)).toBe(expected);
});

test('no control character survives', () => {
  fc.assert(
    fc.property(textOf('\x1b', '[', ']', '\x07', '\x9b', '\r', '2', 'J', '\\'), (text) => {
      expect(stripControls(text)).not.toMatch(/[^\P{Cc}\n]/u);
    }),
  );
});

test.each([
  '<|im_end|>',
  '<｜end▁of▁sentence｜>',
  '<|turn>',
  '<turn|>',
  '<end_of_turn>',
  '[/INST]',
  '</tool_response>',
])('%s stays text', (token) => {
  expect(escapeControlTokens(`a${token}b`)).not.toContain(token);
});

test('escaping control tokens is reversible, and leaves ordinary code alone', () => {
  fc.assert(
    fc.property(textOf('<', '¦', '|', 'im_end', '>', '|>', '[', 'INST]', 'think'), (text) => {
      expect(unescapeControlTokens(escapeControlTokens(text))).toBe(text);
    }),
  );
  const code = 'f <| x |> g; Array<string>; /<\\/think>/';
  expect([escapeControlTokens(code), unescapeControlTokens(code)]).toEqual([code, code]);
});

test('formats for people', () => {
  expect([count(1, 'file'), count(12345, 'file'), formatWindow(32768), formatWindow(5000)]).toEqual([
    '1 file',
    '12,345 files',
    '32k',
    '5000',
  ]);
  expect([1234, 59_600, 125_000].map(formatDuration)).toEqual(['1.2s', '1m 0s', '2m 5s']);
  expect(oneLine('one\n  two three', 8)).toBe('one two…');
});
