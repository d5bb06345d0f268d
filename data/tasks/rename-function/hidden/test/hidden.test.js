import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as api from '../src/index.js';
import * as users from '../src/users.js';

test('the old name is gone', () => {
  assert.deepEqual(Object.keys(api), ['findUserById', 'getUsersInTeam', 'greeting', 'teammates']);
  assert.deepEqual(Object.keys(users), ['findUserById', 'getUsersInTeam']);
});

test('the callers still work', () => {
  assert.equal(api.greeting(1), 'Hello, Ada');
  assert.equal(api.teammates(1)[0].name, 'Cy');
});
