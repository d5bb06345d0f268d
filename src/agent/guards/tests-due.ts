import type { ResultEntry } from '../../core/entry.js';

const PROSE = /\.(md|markdown|rst|txt|adoc)$/i;
const RUNS_TESTS =
  /(?:^|[;&|\n]\s*|\brun\s+|-m\s+|npx\s+|\/)(?:pytest|unittest|vitest|jest|mocha|tox|(?:npm|pnpm|yarn|bun|go|cargo|make|deno)\s+(?:run\s+)?test|node\s+--test)\b/;
const NO_RUNNER =
  /No module named '?(?:pytest|unittest)\b|Missing script|no test specified|No rule to make target|no tests ran|NO TESTS RAN/;
const NOT_EXECUTABLE = 126;
const NOT_FOUND = 127;

export function ranTests({ name, subject, exitCode }: ResultEntry, testCommand: string): boolean {
  return name === 'bash' && exitCode !== undefined && (subject.includes(testCommand) || RUNS_TESTS.test(subject));
}

/** Whether code has changed since the tests last ran. */
export function testsAreDue(results: readonly ResultEntry[], testCommand: string): boolean {
  const since = results.slice(results.findLastIndex((result) => ranTests(result, testCommand)) + 1);
  return since.some(({ changed }) => changed?.some((path) => !PROSE.test(path)));
}

/** Whether the tests ran and failed. A run that could not start or finish says nothing about the model's work. */
export function testsFailed({ exitCode, text }: ResultEntry): boolean {
  return Boolean(exitCode) && exitCode !== NOT_EXECUTABLE && exitCode !== NOT_FOUND && !NO_RUNNER.test(text);
}
