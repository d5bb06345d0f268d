import { createLimit } from './limit.js';
import { checkPlan } from './plan.js';

/** Runs jobs of the form { name, run }, and gives a { name, status } for each. */
export async function runJobs(jobs, places = 2) {
  checkPlan(jobs);
  const limit = createLimit(places);
  async function start({ name, run }) {
    try {
      await limit(run);
      return { name, status: 'ok' };
    } catch {
      return { name, status: 'failed' };
    }
  }
  return Promise.all(jobs.map(start));
}
