import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readFileSync } from 'node:fs';

test('the messages are built', () => {
  assert.equal(JSON.parse(readFileSync('out/messages.json', 'utf8')).en.yes, 'Yes');
});
