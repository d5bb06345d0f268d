import assert from 'node:assert/strict';
import { test } from 'node:test';
import { area } from './area.js';

test('works for other sides', () => {
  assert.equal(area(7, 5), 35);
  assert.equal(area(4, 0), 0);
});
