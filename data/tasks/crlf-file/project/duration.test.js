import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseDuration } from './duration.js';

test('reads hours', () => {
  assert.equal(parseDuration('2h'), 7200);
});
