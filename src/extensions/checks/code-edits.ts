import type { Extension } from '../../core/extension.js';
import type { ExtensionContext } from '../../session/context.js';
import { findSyntaxFault } from '../../workspace/syntax.js';
import { candidateIn, swap, untilFix } from './candidate.js';
import { failureOf } from './failure.js';
import type { Excerpt } from './suspects.js';

const OFFER =
  'If fixing a function shown above is all that is asked, call no tool: say in one sentence what is wrong, ' +
  'then give the corrected function in a code block, without its docstring. I will put it in place and run the tests.';

/** Lets the model fix a function in a plain code block, which it writes better than a call. Only a block that was asked for counts. */
export function codeEdits(context: ExtensionContext): Extension {
  const { config, workspace } = context;
  /** The functions that a block may replace, until a file changes. */
  let offered: Excerpt[] = [];
  return {
    watchReply: (chunks) => (offered.length > 0 ? untilFix(chunks, offered) : chunks),
    onRequest: (run) => ({
      async onStart() {
        const failure = await failureOf(run, context);
        offered = failure?.isTheTask ? failure.suspects : [];
        if (offered.length > 0) run.tell({ text: OFFER });
      },
      afterCalls(calls) {
        if (calls.some(({ result }) => result.changed && !result.tests)) offered = [];
        return undefined;
      },
      async onAnswer(answer) {
        const candidate = run.isAmended ? undefined : candidateIn(answer, offered);
        if (!candidate) return undefined;
        const { place, bytes } = candidate.file;
        const fault = await findSyntaxFault(config.project, place.path, candidate.after);
        const result = fault ? undefined : await swap(run, workspace, place, bytes, candidate.after);
        offered = [];
        if (result?.outcome !== 'ok') {
          return { text: `Your code was not put in place. ${result?.text ?? fault?.message}`, unfinished: true };
        }
        run.repaired('code-edits');
        run.tell({ text: `I put your code into ${place.path}.` });
        return undefined;
      },
      async onStop() {
        offered = [];
      },
    }),
  };
}
