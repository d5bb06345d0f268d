import * as z from 'zod';
import { parseJson } from '../../core/fields.js';

/** What one process saw. A step is a file, a line, a way out of it, and the failing and passing tests that took it. */
const Counts = z.object({
  failed: z.int(),
  passed: z.int(),
  steps: z.array(z.tuple([z.string(), z.int(), z.coerce.string(), z.int(), z.int()])),
});

export interface Spectrum {
  failed: number;
  passed: number;
  /** The lines that failing tests run, the most suspicious first. A score is from 0 to 1. */
  lines: { path: string; line: number; score: number }[];
}

/**
 * Scores each step by Ochiai's formula, and each line by its worst step. Every test may run a wrong condition, but
 * only the failing ones leave it the wrong way.
 */
export function spectrumIn(output: string): Spectrum {
  const total = { failed: 0, passed: 0 };
  const steps = new Map<string, { path: string; line: number; failed: number; passed: number }>();
  for (const counts of output.split('\n').flatMap((text) => Counts.safeParse(parseJson(text)).data ?? [])) {
    total.failed += counts.failed;
    total.passed += counts.passed;
    for (const [path, line, way, failed, passed] of counts.steps) {
      const key = [path, line, way].join();
      const known = steps.get(key) ?? { failed: 0, passed: 0 };
      steps.set(key, { path, line, failed: known.failed + failed, passed: known.passed + passed });
    }
  }
  const lines = new Map<string, Spectrum['lines'][number]>();
  for (const { path, line, failed, passed } of steps.values()) {
    const [key, score] = [[path, line].join(), failed / Math.sqrt(total.failed * (failed + passed))];
    if (score > (lines.get(key)?.score ?? 0)) lines.set(key, { path, line, score });
  }
  return { ...total, lines: [...lines.values()].sort((a, b) => b.score - a.score) };
}
