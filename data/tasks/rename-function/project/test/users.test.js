import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findUserById } from '../src/users.js';

test('finds a user', () => {
  assert.equal(findUserById(2).name, 'Bo');
});
