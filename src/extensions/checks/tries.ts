import { escapeControlTokens } from '../../core/control-tokens.js';
import { UserError } from '../../core/errors.js';
import { warning } from '../../core/events.js';
import type { Advice, Extension, MadeCall, Run } from '../../core/extension.js';
import { MalformedReply } from '../../core/reply.js';
import { currentTestRun } from '../../core/results.js';
import { sharedEnds } from '../../core/text.js';
import type { ExtensionContext } from '../../session/context.js';
import { findDefinitions } from '../../workspace/code/by-indentation.js';
import { endedEarly, type IsEnough, makesUpLines } from './candidate.js';
import { canTry, type Failure, failureOf } from './failure.js';
import type { Ask } from './proposal.js';
import { codeBlocks } from './replace-by-name.js';
import { splitComment, textAt, textOf } from './source-file.js';
import { weakenedTests } from './weakened.js';

/** One mistake is ordinary. This many more than good calls show that the model is lost among its tools. */
const MIN_MISTAKES = 2;
/** The share of a line that a correction leaves as it is. */
const LIKENESS = 0.6;
const CODE_SPAN = /(?<=`)[^`\n]+(?=`)/g;

/** When the model's own attempt at a failing check has come to nothing, asks it afresh, and lets the check choose. */
export function tries(context: ExtensionContext): Extension {
  const { config, emit } = context;
  /** Set during a try, and during the model's own first reply. */
  let isEnough: IsEnough | undefined;
  return {
    watchReply: (chunks) => (isEnough ? endedEarly(chunks, isEnough) : chunks),
    onRequest(run) {
      let failure: Failure | undefined;
      let [mistakes, hasCalled, isStarted] = [0, false, false];

      const ask: Ask = async (request, until) => {
        isEnough = until;
        const messages = request.messages.map((one) => ({ ...one, content: escapeControlTokens(one.content) }));
        try {
          return (await run.ask({ ...request, messages, tools: [], think: false })).text;
        } catch (error) {
          // The files are still to be put back, and the session's next request will meet the same fault.
          if (error instanceof UserError) return undefined;
          if (error instanceof MalformedReply) return '';
          throw error;
        } finally {
          isEnough = undefined;
        }
      };

      async function tryAgain(): Promise<Advice | undefined> {
        const isUnwanted = run.calls.some(({ result }) => ['refused', 'interrupted'].includes(result.outcome));
        if (!failure || !canTry(failure, config.settings) || isStarted || run.isAmended || isUnwanted) return undefined;
        isStarted = true;
        const { runTries } = await import('./run-tries.js');
        return runTries(run, context, failure, ask);
      }

      /** Fewer tests fail than at first, or none. That is work to keep. */
      function hasProgressed({ failed }: Failure): boolean {
        const latest = run.calls.findLast(({ result }) => result.tests)?.result.tests;
        const isBetter = latest?.passed || (latest?.failed && latest.failed.length < failed.length);
        return Boolean(isBetter) && weakenedTests(run, config.project).length === 0;
      }

      return {
        async onStart() {
          const found = await failureOf(run, context);
          if (!found?.isTheTask) return;
          failure = found;
          if (canTry(found, config.settings))
            isEnough = (text, piece) => piece.includes('\n') && makesUpLines(text, found.lines);
        },
        onReply(reply) {
          isEnough = undefined;
          return reply;
        },
        onMalformed: () => void mistakes++,
        async afterCalls(calls) {
          hasCalled = true;
          for (const made of calls) mistakes += isMistake(made, run) ? 1 : made.result.changed ? -1 : 0;
          return failure && mistakes >= MIN_MISTAKES && !hasProgressed(failure) ? tryAgain() : undefined;
        },
        async onAnswer(answer) {
          const results = () => run.calls.map(({ result }) => result);
          if (!failure || !canTry(failure, config.settings) || isStarted) return undefined;
          const hasWritten = run.calls.some(({ effect }) => effect?.kind === 'write');
          // Any other answer may be a judgement, such as that the test is wrong.
          if (!hasWritten && (hasCalled || !attemptsFix(answer, failure))) return undefined;
          const isUntested = !currentTestRun(results());
          // A model that works with tools gets to see the result and repair its own attempt first.
          if (isUntested && hasCalled) return undefined;
          if (isUntested) await failure.check();
          const counts = hasCalled || currentTestRun(results())?.tests.passed;
          return counts && hasProgressed(failure) ? undefined : tryAgain();
        },
        async onStop() {
          isEnough = undefined;
          const weakened = failure ? weakenedTests(run, config.project) : [];
          if (weakened.length > 0) emit(warning(`The model removed or switched off checks in ${weakened.join(', ')}.`));
        },
      };
    },
  };
}

/** It could not be made, or was made before with the same result. */
function isMistake(made: MadeCall, { calls }: Run): boolean {
  const { result, polled } = made;
  const isRepeat = ({ result: earlier }: MadeCall) =>
    earlier !== result && earlier.subject === result.subject && earlier.text === result.text;
  return (
    result.outcome === 'failed' ||
    result.summary === 'no change' ||
    (!polled && !result.changed && calls.some(isRepeat))
  );
}

/** It holds a function that is no test, a changed line of a suspect, made-up lines, or a call that never ran. */
function attemptsFix(answer: string, { suspects, lines }: Failure): boolean {
  const names = findDefinitions(answer.split('\n')).map(({ name }) => name);
  if (answer.includes('"arguments":') || names.some((name) => !/^test/i.test(name))) return true;
  if (makesUpLines(`${answer}\n`, lines)) return true;
  const file = (suspects[0] ?? lines[0])?.file;
  if (!file) return false;
  const codeIn = (texts: string[]) =>
    texts.flatMap((text) => text.split('\n')).map((line) => splitComment(line, file).code);
  const own = codeIn([...suspects.map(textOf), ...lines.map(textAt)]);
  // Prose often quotes a part of a line.
  const spans = codeIn(answer.match(CODE_SPAN) ?? []).filter((span) => !own.some((old) => old.includes(span)));
  const given = [...spans, ...(answer.includes('```') ? codeIn(codeBlocks(answer)) : [])];
  return given.some((line) => !own.includes(line) && own.some((old) => isMuchLike(old, line)));
}

function isMuchLike(old: string, line: string): boolean {
  const [head, tail] = sharedEnds(old, line);
  return head + tail > LIKENESS * Math.max(old.length, line.length);
}
