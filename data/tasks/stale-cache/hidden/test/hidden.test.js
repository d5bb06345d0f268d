import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createCatalog } from '../src/catalog.js';
import { createDatabase } from '../src/database.js';

function setUp(capacity) {
  const database = createDatabase(['Tools', 'Toys', 'Books'].map((category, id) => ({ id, category, tags: [] })));
  return { database, catalog: createCatalog(database, capacity) };
}

test('a move refreshes both lists and no other', async () => {
  const { database, catalog } = setUp();
  for (const name of ['tools', 'toys', 'books']) await catalog.list(name);
  await catalog.update(0, { category: 'Toys' });
  assert.deepEqual([(await catalog.list('tools')).length, (await catalog.list('toys')).length], [0, 2]);
  const before = database.queries;
  await catalog.list('books');
  assert.equal(database.queries, before);
});

test('callers get their own copies of one query', async () => {
  const { database, catalog } = setUp();
  const [first, second] = await Promise.all([catalog.list('toys'), catalog.list('toys')]);
  first[0].tags.push('edited');
  assert.deepEqual([second[0].tags, (await catalog.list('toys'))[0].tags, database.queries], [[], [], 1]);
});

test('a failure is not kept', async () => {
  const { database, catalog } = setUp();
  database.busy = true;
  await assert.rejects(catalog.product(1), /busy/);
  database.busy = false;
  assert.equal((await catalog.product(1)).id, 1);
});

test('what is used stays', async () => {
  const { database, catalog } = setUp(2);
  for (const id of [0, 1, 0, 2, 0]) await catalog.product(id);
  assert.equal(database.queries, 3);
});
