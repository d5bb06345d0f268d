export class PlanError extends Error {}

export function checkPlan(jobs) {
  const names = new Set();
  for (const { name } of jobs) {
    if (names.has(name)) throw new PlanError(`two jobs are named ${name}`);
    names.add(name);
  }
  const checked = new Set();
  function visit(name, trail) {
    if (!names.has(name)) throw new PlanError(`no job is named ${name}`);
    if (trail.includes(name)) throw new PlanError(`${name} needs itself`);
    if (checked.has(name)) return;
    for (const need of jobs.find((job) => job.name === name).needs ?? []) visit(need, [...trail, name]);
    checked.add(name);
  }
  for (const name of names) visit(name, []);
}
