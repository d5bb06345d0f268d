import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readFileSync } from 'node:fs';

test('holds both settings', () => {
  assert.deepEqual(JSON.parse(readFileSync('settings.json', 'utf8')), { theme: 'dark', fontSize: 14 });
});
