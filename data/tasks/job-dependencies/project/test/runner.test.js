import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runJobs } from '../src/runner.js';

test('a job waits for what it needs', async () => {
  const order = [];
  const job = (name, needs) => ({ name, needs, run: async () => order.push(name) });
  await runJobs([job('deploy', ['build']), job('build')]);
  assert.deepEqual(order, ['build', 'deploy']);
});
