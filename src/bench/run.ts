import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../core/errors.js';
import type { Ground } from './arena.js';
import { runAttempt } from './attempt.js';
import type { Contender, Limits } from './contender.js';
import { fingerprint } from './files.js';
import type { Judge } from './judge.js';
import { type Attempt, type BenchRun, type Conditions, type Entrant, saveRun } from './store.js';
import type { Task } from './tasks.js';

export interface BenchPlan {
  contenders: Contender[];
  tasks: Task[];
  attempts: number;
  limits: Limits;
}

export interface BenchProgress {
  /** Something that takes a while has begun, or has moved on. */
  working(what: string): void;
  finished(what: string, attempt: Attempt): void;
}

export interface BenchContext {
  ground: Ground;
  judge: Judge;
  scratch: string;
  progress: BenchProgress;
  signal: AbortSignal;
}

/** Equal for two commands exactly when one can finish what the other began. */
export function planId({ contenders, tasks, attempts, limits }: BenchPlan): string {
  const entrants = contenders.map((contender) => [contender.name, conditionsOf(contender, limits)]);
  return fingerprint([JSON.stringify([entrants, tasks.map((task) => [task.name, task.version]), attempts])]);
}

/** Makes the attempts that the run still lacks, and stores it after each. */
export async function carryOut(plan: BenchPlan, run: BenchRun, context: BenchContext): Promise<void> {
  const entered = plan.contenders.map((contender) => ({ contender, entrant: enter(run, contender, plan) }));
  saveRun(run);
  try {
    await attemptAll(plan, entered, run, context);
    run.pending = undefined;
  } finally {
    if (run.pending) run.pending.pid = undefined;
    saveRun(run);
  }
}

async function attemptAll(
  plan: BenchPlan,
  entered: { contender: Contender; entrant: Entrant }[],
  run: BenchRun,
  context: BenchContext,
): Promise<void> {
  const { ground, judge, scratch, progress, signal } = context;
  const tasks = await scorable(plan.tasks, run, context);
  // A contender at a time, so that the server keeps its model loaded and its prompt cached.
  const queue = entered.flatMap(({ contender, entrant }) =>
    Array.from({ length: plan.attempts }, (_, index) => index + 1).flatMap((number) =>
      tasks.map((task) => ({ contender, entrant, task, number })),
    ),
  );
  let loaded: { model: Contender['model']; speed?: number } | undefined;
  for (const [index, { contender, entrant, task, number }] of queue.entries()) {
    if (entrant.attempts.some((made) => made.task === task.name && made.number === number)) continue;
    const { model } = contender;
    if (loaded?.model !== model) {
      progress.working(`Loading ${model.name}`);
      loaded = { model, speed: await model.measureReading(signal) };
    }
    entrant.read_tokens_per_second ??= loaded.speed;
    const what = `[${index + 1}/${queue.length}] ${contender.name}: ${task.name} #${number}`;
    const transcripts = join(run.folder, `${run.contenders.indexOf(entrant) + 1}-${slug(contender.name)}`);
    mkdirSync(transcripts, { recursive: true });
    progress.working(what);
    const attempt = await runAttempt({
      ...{ contender, task, number, limits: plan.limits, ground, judge, signal },
      folder: join(scratch, 'work'),
      transcript: join(transcripts, `${task.name}.${number}`),
      onStep: (step) => progress.working(`${what}, step ${step}`),
    });
    entrant.attempts.push(attempt);
    saveRun(run);
    progress.finished(what, attempt);
  }
}

async function scorable(tasks: Task[], run: BenchRun, { judge, progress }: BenchContext): Promise<Task[]> {
  for (const task of tasks) {
    progress.working(`Checking ${task.name}`);
    const obstacle = await judge.prepare(task);
    if (obstacle) run.skipped[task.name] = obstacle.reason;
    else delete run.skipped[task.name];
  }
  return tasks.filter((task) => !Object.hasOwn(run.skipped, task.name));
}

/** Finds or adds a contender's record. Attempts under other conditions never join it. */
function enter(run: BenchRun, contender: Contender, { tasks, limits }: BenchPlan): Entrant {
  const conditions = conditionsOf(contender, limits);
  const entrant = run.contenders.find((other) => other.name === contender.name);
  if (!entrant) {
    const added = { name: contender.name, conditions, attempts: [] };
    run.contenders.push(added);
    return added;
  }
  if (entrant.attempts.length === 0) return Object.assign(entrant, { conditions });
  const keys = Object.keys(conditions) as (keyof Conditions)[];
  const changed =
    keys.find((key) => conditions[key] !== entrant.conditions[key]) ??
    tasks.find((task) => entrant.attempts.some((made) => made.task === task.name && made.task_version !== task.version))
      ?.name;
  if (!changed) return entrant;
  throw new UsageError(
    `In the run ${run.name}, ${contender.name} had another ${changed}. Name a new run with --run, and then use --report on both.`,
  );
}

function conditionsOf({ agent, model }: Contender, limits: Limits): Conditions {
  const { temperature, top_p, seed } = model.sampling;
  const { maxSteps: max_steps, timeoutSeconds: timeout_s } = limits;
  return { model: model.name, agent: agent.id, window: model.window, temperature, top_p, seed, max_steps, timeout_s };
}

const slug = (name: string): string => name.replace(/[^\w.]+/g, '-').slice(0, 60);
