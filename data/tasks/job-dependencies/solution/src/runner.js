import { createLimit } from './limit.js';
import { checkPlan } from './plan.js';

/** Runs jobs of the form { name, run }, and gives a { name, status } for each. */
export async function runJobs(jobs, places = 2) {
  checkPlan(jobs);
  const limit = createLimit(places);
  const started = new Map();
  function resultOf(name) {
    if (!started.has(name)) started.set(name, start(jobs.find((job) => job.name === name)));
    return started.get(name);
  }
  async function start({ name, needs = [], run }) {
    const needed = await Promise.all(needs.map(resultOf));
    if (needed.some((result) => result.status !== 'ok')) return { name, status: 'skipped' };
    try {
      await limit(run);
      return { name, status: 'ok' };
    } catch {
      return { name, status: 'failed' };
    }
  }
  return Promise.all(jobs.map((job) => resultOf(job.name)));
}
