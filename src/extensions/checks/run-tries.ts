import { escapeControlTokens } from '../../core/control-tokens.js';
import type { TestRun } from '../../core/entry.js';
import { UserError } from '../../core/errors.js';
import { info, warning } from '../../core/events.js';
import type { Advice, Run } from '../../core/extension.js';
import type { Purpose } from '../../core/permission.js';
import { MalformedReply } from '../../core/reply.js';
import { currentTestRun } from '../../core/results.js';
import { count, oneLine, shellWord } from '../../core/text.js';
import type { ExtensionContext } from '../../session/context.js';
import type { FileContext } from '../../tools/context.js';
import { diffOf } from '../../tools/diff.js';
import { readText } from '../../workspace/files.js';
import { findSyntaxFault } from '../../workspace/syntax.js';
import { type Candidate, candidateIn, swap } from './candidate.js';
import type { Failure } from './failure.js';
import { splitDocstring } from './replace-by-name.js';
import { setContents, writtenFiles } from './rollback.js';
import { documented, textOf } from './suspects.js';
import { weakenedTests } from './weakened.js';

/** No try starts after this long. */
const BUDGET_MS = 180_000;
const SYSTEM = 'You fix bugs in code.';
const ASK =
  'Say in one sentence what is wrong, then give the corrected function in a code block, without its docstring.';
/** For the sentence, and for what a function may grow by. Its own length counts a token for every two characters. */
const SPARE_TOKENS = 300;

/**
 * Asks for fixes in a short conversation with no tools, and tests each on the files as they were before the request.
 * The first that passes stays. If none does, the model's own attempt comes back, unless it had broken more tests.
 */
export async function runTries(run: Run, context: ExtensionContext, failure: Failure): Promise<Advice | undefined> {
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
  const deadline = performance.now() + BUDGET_MS;
  let best: { candidate: Candidate; failures: number } | undefined;
  let made = 1;
  let repeated: string | undefined;
  while (made < tries && !run.isAmended && performance.now() < deadline) {
    emit(info(`Try ${++made} of ${tries}, from the files as they were.`));
    const reply = await askForFix(run, failure, repeated);
    const candidate = candidateIn(reply, failure.suspects);
    const isRepeat = candidate && tried.some((bytes) => bytes.equals(candidate.after));
    if (isRepeat) repeated = oneLine(reply.split('\n')[0] ?? '', 200);
    if (!candidate || isRepeat) continue;
    tried.push(candidate.after);
    const { place } = candidate.file;
    if (await findSyntaxFault(config.project, place.path, candidate.after)) continue;
    if (!(await apply(run, workspace, candidate, purpose))) break;
    const { tests, outcome } = await failure.check();
    if (outcome !== 'ok') break;
    if (tests?.passed) {
      run.repaired('tries');
      run.tell({
        text: `I took back the earlier changes, asked you afresh, and put this fix into ${place.path}. The tests pass.`,
      });
      return { answer: reply };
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

async function askForFix(run: Run, { suspects, evidence }: Failure, repeated?: string): Promise<string> {
  const shown = suspects.map((one) => {
    // A model copies a docstring that stands in the code, and that can take longer than the fix.
    const { code, doc } = splitDocstring(documented(one));
    return `${doc ? `What ${one.name} should do:\n${doc}\n\n` : ''}${one.file.place.path}:\n\`\`\`\n${code}\n\`\`\``;
  });
  const again = repeated && `You keep saying: "${repeated}" That fix fails too, so the cause is another.`;
  const parts = [run.request.text, ...shown, `The first failure:\n${evidence.text}`, again, ASK];
  const content = escapeControlTokens(parts.filter(Boolean).join('\n\n'));
  const maxTokens = SPARE_TOKENS + Math.ceil(Math.max(...suspects.map((one) => textOf(one).length)) / 2);
  try {
    return (
      await run.ask({ system: SYSTEM, messages: [{ role: 'user', content }], tools: [], think: false, maxTokens })
    ).text;
  } catch (error) {
    // The files are still to be put back, and the session's next request will meet the same fault.
    if (error instanceof UserError || error instanceof MalformedReply) return '';
    throw error;
  }
}
