import type { Outcome } from '../core/entry.js';
import type { MadeCall } from '../core/extension.js';
import type { Usage } from '../core/model.js';
import { currentTestRun } from '../core/results.js';

export type Stop = Pick<Outcome, 'status' | 'reason'> & { text?: string };

/** lcode's own record of what a request did. */
export class RunStats {
  readonly calls: MadeCall[] = [];
  readonly repairs: string[] = [];
  /** Files that changed outside any call. */
  readonly otherChanges: string[] = [];
  steps = 0;
  readonly #usage: Usage = { inputTokens: 0, outputTokens: 0, readMs: 0, writeMs: 0 };
  readonly #startedAt = performance.now();

  addUsage(usage: Usage): void {
    for (const key of Object.keys(this.#usage) as (keyof Usage)[]) this.#usage[key] += usage[key];
  }

  outcome({ status, reason, text = '' }: Stop): Outcome {
    const results = this.calls.map(({ result }) => result);
    const waitedMs = this.calls.reduce((sum, made) => sum + (made.waitedMs ?? 0), 0);
    const run = currentTestRun(results);
    return {
      status,
      text,
      reason,
      filesChanged: [...new Set([...results.flatMap(({ changed }) => changed ?? []), ...this.otherChanges])],
      commands: results.flatMap(({ subject, exitCode }) =>
        exitCode === undefined ? [] : [{ command: subject, exitCode }],
      ),
      tests: run ? (run.tests.passed ? 'passed' : 'failed') : 'not_run',
      refused: results.flatMap(({ outcome, name, subject, summary }) =>
        outcome === 'refused' ? [{ tool: name, subject, reason: summary }] : [],
      ),
      usage: this.#usage,
      steps: this.steps,
      toolErrors: results.filter(({ outcome }) => outcome === 'failed').length,
      mended: this.repairs,
      elapsedMs: Math.round(performance.now() - this.#startedAt - waitedMs),
    };
  }
}
