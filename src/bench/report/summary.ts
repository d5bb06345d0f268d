import { type Estimate, pairedDifference, type SolveCount, solveRate, sum } from '../statistics.js';
import type { Attempt, BenchRun, Conditions, Entrant } from '../store.js';

const HOUR_MS = 3_600_000;

export interface Score extends SolveCount {
  rate: Estimate;
}

export interface Difference extends Estimate {
  /** How many tasks both have tried. */
  tasks: number;
  within_noise: boolean;
}

/** A figure for all tasks, and for each part where the run has such tasks. */
export type ByPart<T> = Partial<Record<'all' | 'open' | 'held_out', T>>;

/** Figures that cannot be known for an agent or a server are absent. */
export interface Standing {
  name: string;
  conditions: Conditions;
  score: ByPart<Score>;
  /** Against the first contender. */
  difference?: ByPart<Difference>;
  tasks: Record<string, SolveCount>;
  elapsed_ms: number;
  /** Of the time that all attempts took, the failed ones too. */
  solved_per_hour?: number;
  steps: number;
  input_tokens: number;
  output_tokens: number;
  tokens_estimated: boolean;
  tokens_per_solved?: number;
  read_tokens_per_second?: number;
  write_tokens_per_second?: number;
  tool_errors?: number;
  mended?: number;
  memory_bytes?: number;
  attempts: Attempt[];
}

export interface Report {
  runs: { name: string; finished: boolean }[];
  contenders: Standing[];
  /** The reason, by task. */
  skipped: Record<string, string>;
}

export function summarise(runs: BenchRun[]): Report {
  const entrants = runs
    .flatMap((run) =>
      run.contenders.map((one) => (runs.length > 1 ? { ...one, name: `${run.name}: ${one.name}` } : one)),
    )
    .filter((entrant) => entrant.attempts.length > 0);
  return {
    runs: runs.map((run) => ({ name: run.name, finished: !run.pending })),
    contenders: entrants.map((entrant, index) => standing(entrant, index > 0 ? entrants[0] : undefined)),
    skipped: Object.assign({}, ...runs.map((run) => run.skipped)),
  };
}

function standing({ name, conditions, read_tokens_per_second, attempts }: Entrant, first?: Entrant): Standing {
  const total = (of: (attempt: Attempt) => number) => sum(attempts.map(of));
  const ifKnown = (of: (attempt: Attempt) => number | undefined, combine = sum) => {
    const values = attempts.map(of).filter((value) => value !== undefined);
    return values.length > 0 ? combine(values) : undefined;
  };
  const ratio = (above: number, below: number) => (below > 0 ? above / below : undefined);
  const [input_tokens, output_tokens] = [total((one) => one.input_tokens), total((one) => one.output_tokens)];
  const solved = attempts.filter((one) => one.solved).length;
  return {
    name,
    conditions,
    score: byPart(attempts, score),
    difference: first && byPart(attempts, (part) => difference(part, first.attempts)),
    tasks: Object.fromEntries(solveCounts(attempts, (one) => one.task)),
    elapsed_ms: total((one) => one.elapsed_ms),
    solved_per_hour: ratio(
      solved,
      total((one) => one.elapsed_ms / HOUR_MS),
    ),
    steps: total((one) => one.steps),
    input_tokens,
    output_tokens,
    tokens_estimated: attempts.some((one) => one.tokens_estimated),
    tokens_per_solved: ratio(input_tokens + output_tokens, solved),
    read_tokens_per_second,
    write_tokens_per_second: ratio(
      total((one) => one.timed_tokens),
      total((one) => one.write_ms / 1000),
    ),
    tool_errors: ifKnown((one) => one.tool_errors),
    mended: ifKnown((one) => one.mended?.length),
    memory_bytes: ifKnown(
      (one) => one.memory_bytes,
      (sizes) => Math.max(...sizes),
    ),
    attempts,
  };
}

function byPart<T>(attempts: Attempt[], figure: (part: Attempt[]) => T | undefined): ByPart<T> {
  const of = (part: Attempt[]) => (part.length > 0 ? figure(part) : undefined);
  return {
    all: of(attempts),
    open: of(attempts.filter((one) => !one.held_out)),
    held_out: of(attempts.filter((one) => one.held_out)),
  };
}

function score(attempts: Attempt[]): Score {
  const rate = solveRate([...solveCounts(attempts, (one) => one.task).values()]);
  return { solved: attempts.filter((one) => one.solved).length, attempts: attempts.length, rate };
}

/** Pairs only what is the same task to the byte. */
function difference(ours: Attempt[], theirs: Attempt[]): Difference | undefined {
  const identity = (one: Attempt) => `${one.task}@${one.task_version}`;
  const others = solveCounts(theirs, identity);
  const differences = [...solveCounts(ours, identity)].flatMap(([task, { solved, attempts }]) => {
    const other = others.get(task);
    return other ? [solved / attempts - other.solved / other.attempts] : [];
  });
  if (differences.length === 0) return undefined;
  const estimate = pairedDifference(differences);
  return { ...estimate, tasks: differences.length, within_noise: estimate.low <= 0 && estimate.high >= 0 };
}

function solveCounts(attempts: Attempt[], keyOf: (attempt: Attempt) => string): Map<string, SolveCount> {
  const byKey = new Map<string, SolveCount>();
  for (const attempt of attempts) {
    const { solved = 0, attempts: tried = 0 } = byKey.get(keyOf(attempt)) ?? {};
    byKey.set(keyOf(attempt), { solved: solved + Number(attempt.solved), attempts: tried + 1 });
  }
  return byKey;
}
