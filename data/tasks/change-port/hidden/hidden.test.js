import assert from 'node:assert/strict';
import { test } from 'node:test';
import { host, port } from './config.js';

test('only the port has changed', () => {
  assert.deepEqual({ host, port }, { host: 'localhost', port: 8080 });
});
