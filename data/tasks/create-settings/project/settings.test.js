import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readFileSync } from 'node:fs';

test('the theme is dark', () => {
  assert.equal(JSON.parse(readFileSync('settings.json', 'utf8')).theme, 'dark');
});
