import assert from 'node:assert/strict';
import { test } from 'node:test';
import { area } from './area.js';

test('multiplies the sides', () => {
  assert.equal(area(2, 3), 6);
});
