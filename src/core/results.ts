import type { Outcome, ResultEntry, TestRun } from './entry.js';

/** Whether a call went wrong, also where a command hid that from its exit status. */
export function hasFailed({ outcome, exitCode = 0, tests }: ResultEntry): boolean {
  return outcome === 'failed' || (outcome === 'ok' && (exitCode !== 0 || tests?.passed === false));
}

/** The latest test run, unless a file that `matters` has changed since. */
export function currentTestRun(
  results: readonly ResultEntry[],
  matters: (path: string) => boolean = () => true,
): (ResultEntry & { tests: TestRun }) | undefined {
  const last = results.findLast(({ tests, changed }) => tests || changed?.some(matters));
  const isCurrent = last?.tests && !(last.tests.followed && last.changed?.some(matters));
  return isCurrent ? (last as ResultEntry & { tests: TestRun }) : undefined;
}

/** For the closing line. Of a request that neither changed nor tested anything, there is nothing to say. */
export function describeTests({ tests, filesChanged }: Outcome): string | undefined {
  const isNews = tests && (tests !== 'not_run' || filesChanged.length > 0);
  return isNews ? `tests ${tests.replace('_', ' ')}` : undefined;
}
