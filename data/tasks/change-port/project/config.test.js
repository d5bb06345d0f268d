import assert from 'node:assert/strict';
import { test } from 'node:test';
import { port } from './config.js';

test('listens on 8080', () => {
  assert.equal(port, 8080);
});
