import { parse } from 'node:path';
import type { Entry, ResultEntry } from '../../core/entry.js';
import { info } from '../../core/events.js';
import type { Extension, Note, Run } from '../../core/extension.js';
import { isTestFile } from '../../core/paths.js';
import { currentTestRun } from '../../core/results.js';
import { count } from '../../core/text.js';
import type { ExtensionContext } from '../../session/context.js';
import { readTestReport } from '../../shell/test-report.js';
import { readInside } from '../../workspace/read-inside.js';
import { relatedTestCommand } from '../../workspace/related-tests.js';
import { findTestCommand } from '../../workspace/test-command.js';
import { isAboutTheCheck } from './failure.js';

const MAX_HANDBACKS = 2;
/** A suite that takes longer gets no run before a change, and the related tests go before it. */
const SLOW_SECONDS = 10;

/** Runs the tests when the model has changed code and answers without having seen their result. */
export function autoTest({ config: { project, settings }, permissions, emit }: ExtensionContext): Extension {
  const slow = new Set<string>();
  const commandFor = async (changed: string[]) => settings.test_command ?? (await findTestCommand(project, changed));

  /** The names of the tests that fail before the first change. Nobody is asked for the sake of this. */
  async function findBaseline(run: Run, path: string): Promise<string[] | undefined> {
    const command = await commandFor([path]);
    if (!command || changedBy(run).length > 0) return undefined;
    const known = currentTestRun(run.conversation.entries.filter(isResult), isCode);
    if (known?.subject === command) return known.tests.failed;
    if (slow.has(command) || !(await permissions.allowsUnasked({ kind: 'shell', command }))) return undefined;
    const { tests, exitCode } = await run.call('bash', { command, timeout: SLOW_SECONDS });
    if (exitCode === null) slow.add(command);
    return tests?.failed;
  }

  return {
    onRequest(run) {
      const purpose = { text: "to test the model's changes" };
      let baseline: Promise<string[] | undefined> | undefined;
      let handbacks = 0;

      async function check(command: string): Promise<Note | 'goes-on' | undefined> {
        const started = performance.now();
        const { tests, text, outcome } = await run.call('bash', { command }, purpose);
        if (performance.now() - started > SLOW_SECONDS * 1000) slow.add(command);
        if (tests?.passed !== false) return outcome === 'ok' ? 'goes-on' : undefined;
        const before = (await baseline) ?? [];
        if (tests.failed?.every((name) => before.includes(name)) && !concerns(run, text, project)) {
          emit(info(`${count(tests.failed.length, 'test')} failed before this request too, and no other does now.`));
          return 'goes-on';
        }
        handbacks++;
        run.repaired('auto-test');
        return {
          problem: 'the tests fail',
          text: 'I ran the tests, and they fail. If your task is the cause, fix the code; if not, say so.',
          attachments: [{ name: command, text }],
        };
      }

      return {
        async beforeCall(_, effect) {
          if (effect.kind === 'write' && isCode(effect.path)) baseline ??= findBaseline(run, effect.path);
          await baseline;
          return undefined;
        },
        async onAnswer() {
          const changed = changedBy(run);
          if (handbacks >= MAX_HANDBACKS || changed.length === 0) return undefined;
          const command = await commandFor(changed);
          if (!command || !testsAreDue(run, command)) return undefined;
          const related = slow.has(command) ? await relatedTestCommand(project, command, changed) : undefined;
          for (const line of related ? [related, command] : [command]) {
            const verdict = await check(line);
            if (verdict !== 'goes-on') return verdict;
          }
          return undefined;
        },
      };
    },
  };
}

const isCode = (path: string): boolean => !/\.(md|markdown|rst|txt|adoc)$/i.test(path);
const isResult = (entry: Entry): entry is ResultEntry => entry.type === 'result';
/** What a plain test run leaves behind, such as a log, is no change. */
const changedBy = ({ calls }: Run): string[] =>
  calls.flatMap(({ result }) => (result.tests && !result.tests.followed ? [] : (result.changed ?? [])));

/** Whether code has changed since the model last saw the tests' result. One behind an exit status of 0 is easily missed. */
function testsAreDue({ calls }: Run, testCommand: string): boolean {
  const results = calls.map(({ result }) => result);
  const run = currentTestRun(results, isCode);
  if (run) return !run.tests.passed && run.exitCode === 0 && run.subject !== testCommand;
  // A command that could not start will not start now.
  const tried = results.findLastIndex(({ subject, exitCode }) => exitCode !== undefined && subject === testCommand);
  return results.slice(tried + 1).some(({ changed }) => changed?.some(isCode));
}

/** Whether an old failure is the request's all the same: the task is about the tests, or the test names a changed file. */
function concerns(run: Run, output: string, project: string): boolean {
  const { digest, frames } = readTestReport(output, project);
  const tests = frames.filter(({ path }) => isTestFile(path)).map(({ path }) => readInside(project, path));
  const wordsOf = (text: string) => text.split(/[\W_]+/);
  const words = new Set(wordsOf([digest, ...tests].join('\n')));
  const isNamed = (path: string) => wordsOf(parse(path).name).every((word) => words.has(word));
  return isAboutTheCheck(run.request.text) || changedBy(run).some(isNamed);
}
