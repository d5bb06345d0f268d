import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isAdult } from './age.js';

test('other ages stay as they were', () => {
  assert.deepEqual([0, 17, 19, 70].map(isAdult), [false, false, true, true]);
});
