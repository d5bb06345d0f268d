import type { ResultEntry, TestRun } from '../../core/entry.js';
import { info, warning } from '../../core/events.js';
import type { Advice, Run } from '../../core/extension.js';
import type { Purpose } from '../../core/permission.js';
import { currentTestRun } from '../../core/results.js';
import { count, shellWord } from '../../core/text.js';
import type { ExtensionContext } from '../../session/context.js';
import type { FileContext } from '../../tools/context.js';
import { diffOf } from '../../tools/diff.js';
import { readText } from '../../workspace/files.js';
import { findSyntaxFault } from '../../workspace/syntax.js';
import { type Candidate, swap } from './candidate.js';
import type { Failure } from './failure.js';
import { functionForm } from './function-form.js';
import { lineForm } from './line-form.js';
import type { Ask, Asking, Form, Proposal } from './proposal.js';
import { setContents, writtenFiles } from './rollback.js';
import { weakenedTests } from './weakened.js';

/** No fix is asked for after this long. */
const BUDGET_MS = 180_000;

/**
 * Asks for fixes in a short conversation with no tools, and tests each on the files as they were before the request.
 * The first that passes stays. If none does, the model's own attempt comes back, unless it had broken more tests.
 */
export async function runTries(
  run: Run,
  context: ExtensionContext,
  failure: Failure,
  ask: Ask,
): Promise<Advice | undefined> {
  const { config, workspace, emit } = context;
  const { tries } = config.settings;
  const latestRun = () => currentTestRun(run.calls.map(({ result }) => result))?.tests;
  const written = await writtenFiles(run);
  if (!written) return undefined;
  const own = new Map([...written].map(([realPath, { current }]) => [realPath, current]));
  const ownRun = latestRun() ?? (await failure.check()).tests;
  const isWeakened = weakenedTests(run, config.project).length > 0;
  if (ownRun?.passed && !isWeakened) return undefined;
  const breaksOthers = (tests?: TestRun) => !tests || tests.failed?.some((name) => !failure.failed.includes(name));
  const isWorse = isWeakened || breaksOthers(ownRun);

  const purpose = { text: `for up to ${count(tries - 1, 'more try', 'more tries')}, and one yes covers them all` };
  const tried = [...own.values()];
  function isNew({ after }: Candidate): boolean {
    return !tried.some((bytes) => bytes.equals(after)) && tried.push(after) > 0;
  }
  const deadline = performance.now() + BUDGET_MS;
  let wasAnswered = true;
  const mayGoOn = () => wasAnswered && !run.isAmended && performance.now() < deadline;
  const askInTime: Ask = async (...question) => {
    const text = mayGoOn() ? await ask(...question) : undefined;
    wasAnswered = text !== undefined;
    return text;
  };
  const forms = formsFor({ ask: askInTime, task: run.request.text, own, isNew }, failure);
  let made = 1;
  /** The forms take turns. */
  async function* proposals(): AsyncGenerator<Proposal> {
    while (made < tries && mayGoOn()) {
      const { label, propose } = forms[(made - 1) % forms.length] as Form;
      emit(info(`Try ${++made} of ${tries}, from the files as they were: ${label}.`));
      yield* propose();
    }
  }

  let best: { candidate: Candidate; failures: number } | undefined;
  for await (const candidate of proposals()) {
    const { place } = candidate.file;
    if (await findSyntaxFault(config.project, place.path, candidate.after)) continue;
    if (!(await apply(run, workspace, candidate, purpose))) break;
    const first = await failure.checkFirst?.();
    if (first && first.outcome !== 'ok') break;
    if (first && stillFails(first, failure)) continue;
    const { tests, outcome } = await failure.check();
    if (outcome !== 'ok') break;
    if (tests?.passed) {
      run.repaired('tries');
      run.tell({
        text: `I took back the earlier changes, asked you afresh, and put this fix into ${place.path}. The tests pass.`,
      });
      return { answer: candidate.answer };
    }
    const failures = tests?.failed?.length ?? Infinity;
    if (!breaksOthers(tests) && failures < (best?.failures ?? failure.failed.length)) best = { candidate, failures };
  }

  const isRestored = await setContents(run, workspace, isWorse ? new Map() : own, purpose);
  // So that the record ends with the truth about the files that stay.
  if (isRestored && !latestRun()) await failure.check();
  const harm = isWeakened ? 'weakened the tests' : 'broke other tests';
  const state = !isRestored
    ? 'The files could not be put back: see `lcode undo`.'
    : isWorse
      ? `The files are as they were, since the first attempt ${harm}.`
      : own.size > 0
        ? 'Only the first attempt is kept.'
        : 'The files are as they were.';
  emit(warning(`The tests still fail after ${count(made, 'try', 'tries')}. ${state}`));
  if (best && isRestored) {
    const command = await commandToApply(best.candidate, context);
    emit(
      info(`The best try left ${best.failures} of ${count(failure.failed.length, 'failure')}. To have it: ${command}`),
    );
  }
  if (isWorse && isRestored) run.tell({ text: `Your changes ${harm}, so I took them back.` });
  return undefined;
}

/** Lines go first where a trace has singled some out. */
function formsFor(asking: Asking, failure: Failure): Form[] {
  const byLine = failure.lines.length > 0 ? [lineForm(asking, failure)] : [];
  const byFunction = failure.suspects.length > 0 ? [functionForm(asking, failure)] : [];
  return failure.areSingledOut ? [...byLine, ...byFunction] : [...byFunction, ...byLine];
}

/** Any other failure of a part of the suite may come from running it alone. */
function stillFails({ tests, exitCode }: ResultEntry, { failed }: Failure): boolean {
  return exitCode === null || Boolean(tests?.failed?.some((name) => failed.includes(name)));
}

async function apply(run: Run, files: FileContext, { file, after }: Candidate, purpose: Purpose): Promise<boolean> {
  const { place, bytes } = file;
  const known = (await writtenFiles(run))?.get(place.realPath);
  // The candidate was made from the file as the check found it, and would drop whatever was saved since.
  if (known && !known.original.equals(bytes)) return false;
  if (!(await setContents(run, files, new Map([[place.realPath, after]]), purpose))) return false;
  return known !== undefined || (await swap(run, files, { place, before: bytes, after }, purpose)).outcome === 'ok';
}

/** A patch, since that refuses a file which has changed there, where a copy would overwrite it. */
async function commandToApply({ file, after }: Candidate, { workspace: { saved } }: ExtensionContext): Promise<string> {
  const { diff } = await diffOf(file.place.path, await readText(file.place), after);
  return `git apply ${shellWord(saved.placeOf(await saved.save(diff))?.realPath ?? '')}`;
}
