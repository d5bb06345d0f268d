import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pruneIfDue } from '../../../../src/extensions/undo/checkpoints/prune.js';
import { createProject } from '../../../support/checkpoints.js';

const HOUR = 3_600_000;
const roomy = { ageMs: 100 * HOUR, steps: 100, bytes: 1e6 };

function age(w, path, hours) {
  const stamp = new Date(Date.now() - hours * HOUR).toISOString();
  w.sh(`find ${path} -exec touch -d ${stamp} {} +`);
}

async function threeRequests() {
  const w = createProject({ a: '0'.repeat(100) });
  for (const digit of '123') await w.request((model) => model.write('a', digit.repeat(100)));
  age(w, w.store.options.folder, 2);
  return w;
}

test.each([
  ['count', { steps: 2 }, () => {}],
  ['size', { bytes: 300 }, () => {}],
  ['age', {}, (w) => age(w, w.store.journalPath(1), 200)],
])('the oldest steps go by %s, with their copies, and the rest still undo', async (_, limits, prepare) => {
  const w = await threeRequests();
  prepare(w);
  pruneIfDue(w.store, { ...roomy, ...limits });
  expect(w.store.blobs.hashes().size).toBe(3);
  await w.undo();
  await w.undo();
  expect(w.read('a')).toBe('1'.repeat(100));
  await expect(w.undo()).rejects.toThrow('nothing to undo');
});

test('the last step stays whatever its size, and so does a copy that was just made', async () => {
  const w = await threeRequests();
  const fresh = w.store.blobs.put(Buffer.from('of a running call'));
  pruneIfDue(w.store, { ...roomy, bytes: 1 });
  expect(w.store.steps().map(({ number }) => number)).toEqual([3]);
  expect(w.store.blobs.get(fresh)).toBeDefined();
});

test('the store of a project that is no longer used goes', async () => {
  const w = await threeRequests();
  for (const name of ['old', 'recent']) w.sh(`cp -Rp ${w.store.options.folder} ${w.store.path('..', name)}`);
  age(w, w.store.path('../old'), 200);
  pruneIfDue(w.store, roomy);
  expect(['old', 'recent'].map((name) => existsSync(w.store.path('..', name)))).toEqual([false, true]);
});
