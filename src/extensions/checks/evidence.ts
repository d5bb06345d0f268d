import { afterRun } from '../../core/define-tool.js';
import type { Attachment } from '../../core/entry.js';
import type { Extension } from '../../core/extension.js';
import { count, oneLine, stripControls } from '../../core/text.js';
import type { ToolOutput } from '../../core/tool.js';
import type { ExtensionContext } from '../../session/context.js';
import { readTestReport } from '../../shell/test-report.js';
import { type Failure, failureOf } from './failure.js';
import { documented, textAt } from './source-file.js';

/** Shorter output goes to the model as it is. */
const MAX_PLAIN_CHARS = 2000;
const MAX_NAMES_CHARS = 600;
const MAX_LISTED_LINES = 5;

/** Shows the model the first failure and the functions that it runs through, so that it need not guess. */
export function evidence(context: ExtensionContext): Extension {
  return {
    wrapTool: (tool) => (tool.name === 'bash' ? afterRun(tool, (output) => digested(output, context)) : tool),
    onRequest: (run) => ({
      async onStart() {
        const failure = await failureOf(run, context);
        if (!failure) return;
        const sent = run.request.attachments?.map(({ text }) => text) ?? [];
        const functions = failure.suspects
          .map((one) => ({ name: `${one.file.place.path}: ${one.name}`, text: documented(one) }))
          .filter(({ text }) => !sent.some((whole) => whole.includes(text)));
        const size = failure.failed.length;
        const text =
          size > 1
            ? `I ran the tests. That is the first of ${count(size, 'failure')}.`
            : 'I ran the tests, and they fail as shown.';
        run.tell({ text, attachments: [...functions, failure.evidence, ...listed(failure)] });
        run.repaired('evidence');
      },
    }),
  };
}

function listed({ lines, areSingledOut }: Failure): Attachment[] {
  const rows = lines
    .slice(0, MAX_LISTED_LINES)
    .map((one) => `${one.file.place.path}:${one.index + 1}: ${textAt(one).trim()}`);
  return areSingledOut ? [{ name: 'lines that mostly the failing tests run', text: rows.join('\n') }] : [];
}

/** Of a long failing run: the first failure, the others' names, and the way to the whole. */
async function digested(output: ToolOutput, { config, workspace }: ExtensionContext): Promise<ToolOutput> {
  const { failed, followed } = output.tests ?? {};
  if (!failed || followed || output.text.length <= MAX_PLAIN_CHARS) return output;
  const whole = stripControls(output.text);
  const saved = await workspace.saved.save(whole).catch(() => undefined);
  if (!saved) return output;
  const lines = [
    readTestReport(whole, config.project).digest,
    `Tests: ${failed.length} failed: ${oneLine(failed.join(', '), MAX_NAMES_CHARS)}`,
    `[${output.summary}. All the output: read_file path="${saved}"]`,
  ];
  return { ...output, text: lines.join('\n') };
}
