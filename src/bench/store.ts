import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { attempt, UsageError, UserError } from '../core/errors.js';
import { isAlive } from '../core/processes.js';
import { oneLine } from '../core/text.js';
import { replaceFile } from '../storage/replace-file.js';

/** What must be equal for attempts to count as one contender's. */
const conditions = z.object({
  model: z.string(),
  /** For lcode, its version and build; for another agent, its command. */
  agent: z.string(),
  window: z.number(),
  temperature: z.number().optional(),
  top_p: z.number().optional(),
  seed: z.number().optional(),
  max_steps: z.number(),
  timeout_s: z.number(),
});

const attemptSchema = z.object({
  task: z.string(),
  task_version: z.string(),
  held_out: z.boolean(),
  number: z.number(),
  solved: z.boolean(),
  /** One of lcode's statuses, or `timeout`. */
  ending: z.string(),
  elapsed_ms: z.number(),
  steps: z.number(),
  input_tokens: z.number(),
  output_tokens: z.number(),
  tokens_estimated: z.boolean(),
  /** The part of the output whose writing the server timed. */
  timed_tokens: z.number(),
  write_ms: z.number(),
  tool_errors: z.number().optional(),
  mended: z.array(z.string()).optional(),
  memory_bytes: z.number().optional(),
});

const entrant = z.object({
  name: z.string(),
  conditions,
  read_tokens_per_second: z.number().optional(),
  attempts: z.array(attemptSchema),
});

const results = z.object({
  /** Set until the run has finished: what it set out to do, and the process that last worked on it. */
  pending: z.object({ plan: z.string(), pid: z.number().optional() }).optional(),
  skipped: z.record(z.string(), z.string()),
  contenders: z.array(entrant),
});

export type Conditions = z.output<typeof conditions>;
export type Attempt = z.output<typeof attemptSchema>;
export type Entrant = z.output<typeof entrant>;

/** A run's folder: its results in one file, and a folder of transcripts for each contender. */
export interface BenchRun extends z.output<typeof results> {
  name: string;
  folder: string;
}

const RESULTS = 'results.json';

/** A run is named as one of those in `runs`, or by a path with a slash. */
const folderOf = (runs: string, name: string): string => (name.includes('/') ? name : join(runs, name));

export function readRun(runs: string, name: string): BenchRun {
  const folder = folderOf(runs, name);
  const path = join(folder, RESULTS);
  if (!existsSync(path)) {
    throw new UsageError(`There is no run "${oneLine(name)}". Stored runs: ${storedRuns(runs).join(', ') || 'none'}.`);
  }
  const stored = readResults(path);
  if (!stored) throw new UserError(`${path} does not hold a run's results. Remove it, or name another run.`);
  return { ...stored, name: basename(folder), folder };
}

/** Takes up the named run, or with no name an interrupted one with the same plan. Otherwise starts a new one. */
export function openRun(runs: string, plan: string, name?: string): BenchRun {
  const interrupted = () =>
    storedRuns(runs).findLast((other) => readResults(join(runs, other, RESULTS))?.pending?.plan === plan);
  const chosen = name ?? interrupted() ?? new Date().toISOString().replace(/[:.]/g, '-');
  const folder = folderOf(runs, chosen);
  const fresh: BenchRun = { name: basename(folder), folder, skipped: {}, contenders: [] };
  const run = existsSync(join(folder, RESULTS)) ? readRun(runs, chosen) : fresh;
  if (run.pending?.pid && isAlive(run.pending.pid)) {
    throw new UserError(`Process ${run.pending.pid} is working on the run ${run.name}. Wait, or name another: --run.`);
  }
  return { ...run, pending: { plan, pid: process.pid } };
}

export function saveRun({ folder, pending, skipped, contenders }: BenchRun): void {
  replaceFile(join(folder, RESULTS), `${JSON.stringify({ pending, skipped, contenders }, null, 2)}\n`);
}

function storedRuns(runs: string): string[] {
  return (existsSync(runs) ? readdirSync(runs) : []).filter((name) => existsSync(join(runs, name, RESULTS))).sort();
}

function readResults(path: string): z.output<typeof results> | undefined {
  return attempt(() => results.parse(JSON.parse(readFileSync(path, 'utf8'))));
}
