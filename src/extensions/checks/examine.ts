import type { Attachment, ResultEntry } from '../../core/entry.js';
import type { Run } from '../../core/extension.js';
import { isTestFile } from '../../core/paths.js';
import type { Purpose } from '../../core/permission.js';
import type { ExtensionContext } from '../../session/context.js';
import { readTestReport } from '../../shell/test-report.js';
import { withTests } from '../../workspace/related-tests.js';
import { type Excerpt, linesAt, type SourceFile, type SourceLine, sourcesIn, textOf } from './source-file.js';
import { spectrumIn } from './spectrum.js';
import { findSuspectLines } from './suspect-lines.js';
import { findSuspects } from './suspects.js';
import { traceTests } from './trace.js';

const MAX_SUSPECT_CHARS = 6000;
/** A traced run takes over twice as long as a plain one, and the user is waiting. */
const MAX_TRACED_SECONDS = 15;
/** Fewer tell little about a line, and would let a wrong guess at it pass. */
const FEWEST_PASSING = 5;
/** The failures of Python's runners and of node:test, which the probes know. */
const CAN_BE_TRACED = /\.py\b|^\s*(?:not ok \d|✖ )/m;
/** A part would end little sooner than a suite that takes less. */
const QUICK_SECONDS = 0.4;
/** Not that of a module which could not be imported. */
const UNITTEST_ID = /^test\w* \((?!unittest\.)([\w.]+)\)/;

export interface Findings {
  /** The names of the tests that failed, where the runner is known. */
  failed: string[];
  /** The first failure, with the test's own statement. */
  evidence: Attachment;
  suspects: Excerpt[];
  /** The most suspicious first. */
  lines: SourceLine[];
  /** A trace has told the failing tests from passing ones. */
  areSingledOut: boolean;
  /** Runs the check again, under a time limit, since a wrong fix can loop for ever. */
  check(): Promise<ResultEntry>;
  /** Runs only the first failing test, or its file. Absent where that cannot be done, or would save no time. */
  checkFirst?(): Promise<ResultEntry>;
}

/** Runs a check, and works out where it goes wrong. Nothing unless it fails. */
export async function examine(
  run: Run,
  { config: { project }, workspace, model }: ExtensionContext,
  command: string,
  firstTimeout?: number,
): Promise<Findings | undefined> {
  const { jail, seen, shell } = workspace;
  const purpose: Purpose = { text: 'to see the failure, and later to check each fix' };
  const started = performance.now();
  const { tests, text } = await run.call('bash', { command, timeout: firstTimeout }, purpose);
  if (tests?.passed !== false) return undefined;
  const seconds = (performance.now() - started - (run.calls.at(-1)?.waitedMs ?? 0)) / 1000;
  const timeout = 5 + Math.ceil(5 * seconds);

  const { digest, frames } = readTestReport(text, project);
  const open = sourcesIn(jail);
  const stack = await linesAt(open, frames);
  const spectrum =
    tests.failed && seconds <= MAX_TRACED_SECONDS && CAN_BE_TRACED.test(digest)
      ? await traceTests(run, { shell, command, tests, timeoutMs: 1000 * (timeout + 5), purpose })
      : spectrumIn('');

  // The same rules hold as for the model's own reads.
  const mayRead = async ({ file, start, end }: Omit<Excerpt, 'name'>) =>
    seen.knowsWhole(file.place, file.bytes) ||
    (await run.call('read_file', { path: file.place.path, offset: start + 1, limit: end - start })).outcome === 'ok';
  const isReadable = new Map<SourceFile, boolean>();
  const suspectLines = await findSuspectLines(open, stack, spectrum);
  for (const { file, index } of suspectLines)
    if (!isReadable.has(file)) isReadable.set(file, await mayRead({ file, start: index, end: index + 1 }));
  const lines = suspectLines.filter(({ file }) => isReadable.get(file));
  const areSingledOut = spectrum.failed > 0 && spectrum.passed >= FEWEST_PASSING && lines.length > 0;
  const traced = areSingledOut ? lines : [];
  const maxChars = Math.min(MAX_SUSPECT_CHARS, model().window / 2);
  const { statement, suspects: found } = await findSuspects({ jail, open, stack, traced, maxChars });
  const suspects: Excerpt[] = [];
  for (const suspect of found) if (await mayRead(suspect)) suspects.push(suspect);

  const failsAt = statement && textOf(statement).trim();
  const addsStatement = statement && failsAt && !digest.includes(failsAt) && (await mayRead(statement));
  // The innermost may be a helper's, and so may the outermost, where tests are generated.
  const testFile = stack.map(({ file }) => file.place.path).findLast(holdsTests);
  const first = UNITTEST_ID.exec(tests.failed?.[0] ?? '')?.[1] ?? testFile;
  const narrowed = first && seconds > QUICK_SECONDS && withTests(command, [first]);
  return {
    failed: tests.failed ?? [],
    evidence: { name: command, text: addsStatement ? `${digest}\nIt fails at: ${failsAt}` : digest },
    suspects,
    lines,
    areSingledOut,
    check: () => run.call('bash', { command, timeout }, purpose),
    checkFirst: narrowed
      ? () => run.call('bash', { command: narrowed, timeout: Math.ceil(timeout / 2) }, purpose)
      : undefined,
  };
}

const holdsTests = (path: string): boolean =>
  isTestFile(path) && (!path.endsWith('.py') || /(?:^|\/)test[^/]*$|_test\.py$/.test(path));
