/** A share from 0 to 1, or a difference of two, with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** The attempts at one task. */
export interface SolveCount {
  solved: number;
  attempts: number;
}

const Z = 1.96;

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/**
 * Wilson's interval for the solve rate, in which each task weighs the same. Attempts at one task tend to end alike,
 * so they count only as far as the spread between tasks shows them to be independent (Kish's effective sample size).
 */
export function solveRate(tasks: SolveCount[]): Estimate {
  const rates = tasks.map(({ solved, attempts }) => solved / attempts);
  const value = sum(rates) / rates.length;
  const variance = sum(rates.map((rate) => (rate - value) ** 2)) / (rates.length - 1) / rates.length;
  const effective = (value * (1 - value)) / variance || 0;
  const n = Math.min(Math.max(effective, tasks.length), sum(tasks.map((task) => task.attempts)));
  const centre = (value + Z ** 2 / (2 * n)) / (1 + Z ** 2 / n);
  const radius = (Z * Math.sqrt((value * (1 - value)) / n + Z ** 2 / (4 * n ** 2))) / (1 + Z ** 2 / n);
  return { value, low: Math.max(0, centre - radius), high: Math.min(1, centre + radius) };
}

/**
 * The mean of the differences in solve rate, one for each task, with Agresti and Min's interval. That adds half a win,
 * half a loss and one tie, so that a few tasks which happen to agree do not pass for certainty.
 */
export function pairedDifference(differences: number[]): Estimate {
  const n = differences.length + 2;
  const centre = sum(differences) / n;
  const variance = (sum(differences.map((difference) => difference ** 2)) + 1) / n - centre ** 2;
  const radius = Z * Math.sqrt(variance / n);
  const value = sum(differences) / differences.length;
  return { value, low: Math.max(-1, centre - radius), high: Math.min(1, centre + radius) };
}
