import { expect, test } from 'vitest';
import { createMarkupFilter } from '../../../src/extensions/text-calls/markup-filter.js';
import { CALLS, PROSE } from './samples.js';
import { TOOLS } from './tools.js';

function shown(chunks) {
  const filter = createMarkupFilter(TOOLS);
  return chunks.map((chunk) => filter.push(chunk)).join('');
}

test.each(Object.entries(CALLS))('hides %s, whole and a character at a time', (_, [markup]) => {
  const text = `Checking.\n${markup}\n`;
  expect(shown([text])).toBe('Checking.\n');
  expect(shown([...text])).toBe('Checking.\n');
});

test.each(Object.entries(PROSE))('shows %s, whole and a character at a time', (_, text) => {
  expect(shown([text])).toBe(text);
  expect(shown([...text])).toBe(text);
});

test.each([
  'Hello',
  'Here:\n```python\nx = {',
  '```json\n{\n  "name": "shop",\n  "vers',
  '```\nnpm i',
  'See [the docs',
])('does not wait for the rest of %j', (text) => expect(shown([...text])).toBe(text));
