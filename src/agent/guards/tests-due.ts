import type { ResultEntry } from '../../core/entry.js';
import { currentTestRun } from '../../core/results.js';

const isCode = (path: string): boolean => !/\.(md|markdown|rst|txt|adoc)$/i.test(path);

/** Whether code has changed since the model last saw the tests' result. One behind an exit status of 0 is easily missed. */
export function testsAreDue(results: readonly ResultEntry[], testCommand: string): boolean {
  const run = currentTestRun(results, isCode);
  if (run) return !run.tests.passed && run.exitCode === 0;
  // A command that could not start will not start now.
  const tried = results.findLastIndex(({ subject, exitCode }) => exitCode !== undefined && subject === testCommand);
  return results.slice(tried + 1).some(({ changed }) => changed?.some(isCode));
}
