import { randomBytes } from 'node:crypto';
import type { TestRun } from '../core/entry.js';
import { stripControls } from '../core/text.js';
import { type Command, programOf, textsOf } from './command.js';
import { parseLine, type ShellSite } from './parse.js';
import { onlyReads } from './read-only.js';
import { failedTests } from './test-report.js';
import { isTestRunner } from './test-runs.js';
import { unwrap } from './wrappers.js';

/** Not executable, not found, and ended by a closed pipe or by `timeout`. */
const UNFINISHED = [124, 126, 127, 141];
const NO_RUNNER =
  /No module named '?(?:pytest|unittest)\b|Missing script|no test specified|No rule to make target|^make.*\] Error 127$/m;
const NO_TESTS = /\bno tests ran\b|^Ran 0 tests\b|^[#ℹ] tests 0$|^No test files found/im;

/** Learns the test runners' own exit statuses, which a pipe or an `|| true` would hide. */
export interface TestWatch {
  /** Does just what the given line does, and has each runner's status written into the output. */
  line: string;
  /** The output without those statuses. */
  strip(output: string): string;
  /** Nothing where no runner got as far as a result. */
  result(output: string, exitCode: number | null): TestRun | undefined;
}

/** Nothing for a line that runs no tests. `testCommand` is the user's own, which may be any program. */
export function watchTests(source: string, site: ShellSite, testCommand?: string): TestWatch | undefined {
  const commands = parseLine(source, site).commands.filter(({ wrapped }) => !wrapped);
  const parts = testCommand ? parseLine(testCommand, site).commands.filter(({ wrapped }) => !wrapped) : [];
  // A check can also be one that only reads, such as `diff`.
  const own = parts.findLast((one) => !changesNoCode(one)) ?? parts.at(-1);
  const runners = commands.filter(
    (one) => one.span && one.input === undefined && runsTests(one, own ? textsOf(own.words) : []),
  );
  const last = runners.at(-1);
  if (!last) return undefined;

  // An escape sequence, so that a terminal would show nothing of it. The key keeps a test's own output from passing for one.
  const key = randomBytes(6).toString('hex');
  const report = new RegExp(`\\x1b\\]${key};(\\d+)\\x07`, 'g');
  const define = `exec 9>&2; lcode_ran() { printf '\\033]${key};%s\\007' "$1" >&9; return "$1"; };`;
  const followed = !commands.slice(commands.indexOf(last) + 1).every(changesNoCode) || undefined;
  // A runner that `head` hangs up on fails whatever its tests did.
  const mayBeCutOff = commands.some((one) => one.piped && programOf(one) === 'head');
  return {
    line: `${define} ${withReports(source, runners)}`,
    strip: (output) => output.replace(report, ''),
    result(raw, exitCode) {
      const statuses = Array.from(raw.matchAll(report), ([, status]) => Number(status));
      const output = stripControls(raw);
      if (statuses.length === 0 && source.trim() === testCommand && exitCode) statuses.push(exitCode);
      const failed = statuses.some((status) => status !== 0);
      const isUnfinished =
        exitCode === null || statuses.length === 0 || statuses.some((status) => UNFINISHED.includes(status));
      const isEmpty = (failed && NO_RUNNER.test(output)) || (statuses.length === 1 && NO_TESTS.test(output));
      if (isUnfinished || isEmpty || (failed && mayBeCutOff)) return undefined;
      const names = failed ? failedTests(output) : [];
      return { passed: !failed, followed, failed: names.length > 0 ? names : undefined };
    },
  };
}

function runsTests(command: Command, own: string[]): boolean {
  const isOwn = own.length > 0 && own.every((text, index) => command.words[index]?.text === text);
  return (
    isOwn ||
    isTestRunner(command) ||
    unwrap(command).some(({ words }) => words && runsTests({ ...command, words }, own))
  );
}

function changesNoCode(command: Command): boolean {
  return programOf(command) === 'tee' || (command.writes.length === 0 && onlyReads(command));
}

/** From the last to the first, so that the places of the others stay as they are. */
function withReports(source: string, runners: Command[]): string {
  const spans = runners.flatMap(({ span }) => (span ? [span] : [])).sort(([a], [b]) => b - a);
  let [line, limit] = [source, source.length];
  for (const [start, end] of spans) {
    if (end > limit) continue;
    line = `${line.slice(0, start)}{ ${line.slice(start, end)} && lcode_ran 0 || lcode_ran $?; }${line.slice(end)}`;
    limit = start;
  }
  return line;
}
