export class PlanError extends Error {}

export function checkPlan(jobs) {
  const names = new Set();
  for (const { name } of jobs) {
    if (names.has(name)) throw new PlanError(`two jobs are named ${name}`);
    names.add(name);
  }
}
