import type { ResultEntry } from '../../core/entry.js';
import type { Extension } from '../../core/extension.js';
import { currentTestRun } from '../../core/results.js';
import type { ExtensionContext } from '../../session/context.js';
import { findTestCommand } from '../../workspace/test-command.js';

const MAX_HANDBACKS = 2;

/** Runs the tests when the model has changed code and answers without having seen their result. */
export function autoTest({ config: { project, settings } }: ExtensionContext): Extension {
  return {
    onRequest(run) {
      let handbacks = 0;
      return {
        async onAnswer() {
          const results = run.calls.map(({ result }) => result);
          const changed = results.flatMap((result) => result.changed ?? []);
          if (handbacks >= MAX_HANDBACKS || changed.length === 0) return undefined;
          const command = settings.test_command ?? (await findTestCommand(project, changed));
          if (!command || !testsAreDue(results, command)) return undefined;
          const { tests, text } = await run.call('bash', { command });
          if (tests?.passed !== false) return undefined;
          handbacks++;
          run.repaired('auto-test');
          return {
            problem: 'the tests fail',
            text: 'I ran the tests, and they fail. If your task is the cause, fix the code; if not, say so.',
            attachments: [{ name: command, text }],
          };
        },
      };
    },
  };
}

const isCode = (path: string): boolean => !/\.(md|markdown|rst|txt|adoc)$/i.test(path);

/** Whether code has changed since the model last saw the tests' result. One behind an exit status of 0 is easily missed. */
function testsAreDue(results: readonly ResultEntry[], testCommand: string): boolean {
  const run = currentTestRun(results, isCode);
  if (run) return !run.tests.passed && run.exitCode === 0 && run.subject !== testCommand;
  // A command that could not start will not start now.
  const tried = results.findLastIndex(({ subject, exitCode }) => exitCode !== undefined && subject === testCommand);
  return results.slice(tried + 1).some(({ changed }) => changed?.some(isCode));
}
