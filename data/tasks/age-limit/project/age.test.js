import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isAdult } from './age.js';

test('18 is adult', () => {
  assert.equal(isAdult(18), true);
});
