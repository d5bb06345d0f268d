import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PlanError } from '../src/plan.js';
import { runJobs } from '../src/runner.js';
import { summary } from '../src/summary.js';

const job = (name, needs, run = async () => {}) => ({ name, needs, run });
const fail = () => Promise.reject(new Error('broken'));

test('a failure skips what needs it, and frees its place', async () => {
  const results = await runJobs([job('c', ['b']), job('b', ['a']), job('a', [], fail), job('d')], 1);
  assert.deepEqual(results.map((result) => result.status), ['skipped', 'skipped', 'failed', 'ok']);
  assert.equal(summary(results), '1 ok, 1 failed, 2 skipped');
  assert.equal(summary(results.slice(2)), '1 ok, 1 failed');
});

test('a job does not wait for unrelated ones', async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const results = await runJobs([job('slow', [], () => held), job('b', ['a'], async () => release()), job('a')]);
  assert.equal(summary(results), '3 ok, 0 failed');
});

test('a job that two need runs once', async () => {
  let runs = 0;
  await runJobs([job('d', ['b', 'c']), job('b', ['a']), job('c', ['a']), job('a', [], async () => runs++)], 1);
  assert.equal(runs, 1);
});

test('a bad plan runs nothing', async () => {
  let runs = 0;
  const free = job('free', [], async () => runs++);
  for (const bad of [[job('a', ['x'])], [job('a', ['a'])], [job('a', ['b']), job('b', ['a'])]]) {
    await assert.rejects(runJobs([free, ...bad]), PlanError);
  }
  assert.equal(runs, 0);
});
