import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createCatalog } from '../src/catalog.js';
import { createDatabase } from '../src/database.js';

test('a moved product leaves its list', async () => {
  const catalog = createCatalog(createDatabase([{ id: 1, category: 'tools' }]));
  await catalog.list('tools');
  await catalog.update(1, { category: 'toys' });
  assert.deepEqual(await catalog.list('tools'), []);
});
