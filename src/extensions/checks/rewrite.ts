import type { ResultEntry } from '../../core/entry.js';
import type { Extension, MadeCall, Run } from '../../core/extension.js';
import type { ExtensionContext } from '../../session/context.js';
import type { FileContext } from '../../tools/context.js';
import { findSyntaxFault } from '../../workspace/syntax.js';
import { candidateIn, endedEarly, holdsFix, swap } from './candidate.js';
import { canTry, failureOf } from './failure.js';
import { wholeFileIn } from './replace-by-name.js';
import { type Excerpt, readSource, type SourceFile } from './source-file.js';

const FOR_A_FAILURE =
  'If fixing a function shown above is all that is asked, call no tool: say in one sentence what is wrong, ' +
  'then give the corrected function in a code block, without its docstring. I will put it in place and run the tests.';
/** One failed change is ordinary. This many more than good ones show that the model cannot edit by tool call. */
const MIN_FAILURES = 2;
/** A longer file takes minutes to write out, and a small model's copy of it drifts. */
const MAX_WHOLE_BYTES = 2000;

/** What a code block may replace. */
interface Offer {
  functions: Excerpt[];
  /** The file whose edits have failed. Absent for the functions of a failing check. */
  file?: SourceFile;
  /** A block that cannot be used is left to `tries`, which waits for a model that has called tools. */
  hasTries?: boolean;
}

/** Lets the model give a function or a file in a plain code block, which it writes better than a call. Only a block that was asked for counts. */
export function rewrite(context: ExtensionContext): Extension {
  const { workspace } = context;
  /** The model's failed changes in this session, less its good ones. */
  let failures = 0;
  /** It stands until a file changes. */
  let offer: Offer | undefined;
  return {
    watchReply: (chunks) => (offer ? endedEarly(chunks, holdsFix(offer.functions)) : chunks),
    onRequest: (run) => ({
      async onStart() {
        const failure = await failureOf(run, context);
        if (!failure?.isTheTask || failure.suspects.length === 0) return;
        offer = { functions: failure.suspects, hasTries: canTry(failure, context.config.settings) };
        run.tell({ text: FOR_A_FAILURE });
      },
      // Inside a JSON string, the code would be no better than in a call.
      beforeReply: () => offer && { format: undefined },
      async afterCalls(calls) {
        if (offer) offer.hasTries = false;
        if (calls.some(({ result }) => result.changed && !result.tests)) offer = undefined;
        let failed: MadeCall | undefined;
        for (const made of calls.filter(({ call }) => ['edit_file', 'write_file'].includes(call.name))) {
          failed = (await hasFailed(made, run, workspace)) ? made : undefined;
          failures += failed ? 1 : made.result.changed ? -1 : 0;
        }
        if (!failed || failures < MIN_FAILURES) return undefined;
        const file = await readSource(workspace.jail, String(failed.call.arguments.path));
        const form = file && formFor(file, workspace);
        if (!file || !form) return undefined;
        offer = { file, functions: file.definitions.map((one) => ({ ...one, file })) };
        return { text: `Call no tool now. Give ${form} in one code block, with your change. I will put it in place.` };
      },
      async onAnswer(answer) {
        const taken = offer;
        const result = taken && !run.isAmended ? await putInPlace(answer, taken, run, workspace) : undefined;
        if (!result) return undefined;
        offer = undefined;
        // Sent back, a model that has broken the syntax writes the same at greater length. It does better afresh.
        if (result.outcome === 'failed' && taken?.hasTries) return undefined;
        if (result.outcome !== 'ok')
          return { text: `Your code was not put in place. ${result.text}`, unfinished: true };
        run.repaired('rewrite');
        const text = `I put your code into ${result.subject}.`;
        if (taken?.file) return { text: `${text} Go on, or give your final answer.`, unfinished: true };
        run.tell({ text });
        return undefined;
      },
      async onStop() {
        offer = undefined;
      },
    }),
  };
}

/** Nothing for a file that the model has not seen, or that no block can hold. */
function formFor({ place, bytes, definitions }: SourceFile, { seen }: FileContext): string | undefined {
  if (!seen.knows(place, bytes) || bytes.includes('```')) return undefined;
  if (bytes.length <= MAX_WHOLE_BYTES && seen.knowsWhole(place, bytes)) return `the whole of ${place.path}`;
  return definitions.length > 0 ? `the whole function of ${place.path} that must change` : undefined;
}

async function putInPlace(
  answer: string,
  { file, functions }: Offer,
  run: Run,
  files: FileContext,
): Promise<Pick<ResultEntry, 'outcome' | 'text' | 'subject'> | undefined> {
  const content = file && wholeFileIn(answer, file.lines);
  if (content) return run.call('write_file', { path: file.place.path, content });
  const candidate = candidateIn(answer, functions);
  if (!candidate) return undefined;
  const { place, bytes } = candidate.file;
  const fault = await findSyntaxFault(files.jail.project, place.path, candidate.after);
  if (fault) return { outcome: 'failed', text: fault.message, subject: place.path };
  return swap(run, files, { place, before: bytes, after: candidate.after });
}

/** It was not made, or it broke the syntax. To send a change again that has been made is no failure. */
async function hasFailed({ call, result, effect }: MadeCall, { calls }: Run, { jail }: FileContext): Promise<boolean> {
  if (result.outcome !== 'ok') return result.outcome === 'failed';
  if (effect?.kind !== 'write')
    return !calls.some((made) => made.result.changed && made.call.arguments.path === call.arguments.path);
  const isBroken = async (bytes?: Uint8Array) =>
    Boolean(bytes && (await findSyntaxFault(jail.project, effect.path, bytes)));
  return (await isBroken(effect.content.after)) && !(await isBroken(effect.content.before));
}
