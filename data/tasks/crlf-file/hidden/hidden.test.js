import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readFileSync } from 'node:fs';
import { parseDuration } from './duration.js';

test('reads every unit', () => {
  assert.deepEqual(['9s', '5m', '1h', '3d'].map(parseDuration), [9, 300, 3600, 259200]);
  assert.throws(() => parseDuration('1w'));
});

test('every line still ends in CRLF', () => {
  const source = readFileSync('duration.js', 'utf8');
  assert.match(source, /\r\n/);
  assert.doesNotMatch(source, /(?<!\r)\n/);
});
