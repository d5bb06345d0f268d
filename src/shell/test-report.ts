/** Where a runner starts on one failure, with the test's name as the first group. */
const HEADINGS = [
  /^(?:FAIL|ERROR): (.+)$/, // unittest
  /^_+ ((?:test|Test|ERROR )\S.*?|\w+\.test\w+) _+$/, // pytest
  /^\s*not ok \d+ (?:- )?(.+)$/, // TAP
  /^\s*✖ (?!failing tests)(.+?) \([\d.]+m?s\)$/, // node:test
  /^\s*● (?!Console)(.+)$/, // Jest
  /^\s*FAIL +(.+ > .+)$/, // Vitest
  /^ {2}\d+\) (.+)$/, // Mocha
  /^\s*--- FAIL: (\S+)/, // Go
  /^---- (\S+) stdout ----$/, // Rust
];
/** Rules, blank lines, frames outside the project, and what a runner says of every failure. */
const NOISE =
  /^[\s\-=~^._⎯{}]*$|node:|node_modules|site-packages|\/rustc\/|^⎯|^ *\d*\|( +\^)?$|\/lib\/python|^\s*(?:at )?new Promise|^Traceback|^\s*(?:duration_ms|failureType|code|name|operator|generatedMessage|type|location|stack|diff):/;
const END =
  /^(?:Ran \d+ tests?|=+ (?:short test summary|warnings summary)|\s*1\.\.\d+$|# Subtest|ℹ tests|Tests:|failures:|\[exit )/;
const FRAME = /File "([^"\n]+)", line (\d+)|(?:file:\/\/)?([^\s:()'"]+\.[a-z]{1,3}):(\d+)/g;
const MAX_LINES = 24;
const MAX_LINE_CHARS = 240;

export interface TestReport {
  /** The first failure, in a few lines. */
  digest: string;
  /** The places that it ran through, the innermost first. */
  frames: { path: string; line: number }[];
}

/** None where the runner is unknown, or never got to a test. */
export const failedTests = (output: string): string[] => [
  ...new Set(output.split('\n').flatMap((line) => headingIn(line) ?? [])),
];

function headingIn(line: string): string | undefined {
  return line.length < 1000 ? HEADINGS.map((heading) => heading.exec(line)?.[1]).find(Boolean) : undefined;
}

/** Reads the output of a test run that has failed. Paths become relative to the project. */
export function readTestReport(output: string, project: string): TestReport {
  const lines = output.replaceAll(`file://${project}/`, '').replaceAll(`${project}/`, '').split('\n');
  const starts = lines.flatMap((line, index) => (headingIn(line) ? [index] : []));
  const sections = starts.map((start, index) => untilEnd(lines.slice(start, starts[index + 1])));
  // Some runners list the names first, and give the details later.
  const section = sections.find((one) => one.slice(1).some((line) => line.match(FRAME))) ?? sections[0] ?? lines;
  const telling = withListsJoined(section).filter((line) => !NOISE.test(line));
  const frames = Array.from(telling.join('\n').matchAll(FRAME), ([, quoted, at, path = quoted, line = at]) => ({
    path: path ?? '',
    line: Number(line),
  }));
  const isOutermostFirst = frames.some(({ path }) => path.endsWith('.py'));
  const half = MAX_LINES / 2;
  const kept = telling.length > MAX_LINES ? [...telling.slice(0, half), '…', ...telling.slice(-half)] : telling;
  return {
    digest: kept.map((line) => line.slice(0, MAX_LINE_CHARS).toWellFormed()).join('\n'),
    frames: isOutermostFirst ? frames.reverse() : frames,
  };
}

/** Node prints each item of a list on a line of its own. */
function withListsJoined(lines: string[]): string[] {
  const text = lines.join('\n').replace(/(?<=[[,])\n +|\n +(?=\],?$)/gm, ' ');
  return text
    .replace(/:\n +0: /g, ': ')
    .replace(/\n +\d+: /g, ', ')
    .split('\n');
}

function untilEnd(lines: string[]): string[] {
  const end = lines.findIndex((line) => END.test(line));
  return end > 0 ? lines.slice(0, end) : lines;
}
