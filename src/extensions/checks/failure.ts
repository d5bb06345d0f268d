import type { Attachment, ResultEntry } from '../../core/entry.js';
import type { Run } from '../../core/extension.js';
import type { Purpose } from '../../core/permission.js';
import type { ExtensionContext } from '../../session/context.js';
import { readTestReport } from '../../shell/test-report.js';
import { findTestCommand } from '../../workspace/test-command.js';
import { type Excerpt, findSuspects, textOf } from './suspects.js';

const FAILS = 'fail(?:s|ed|ing|ures?)?|broken|crash(?:es|ed|ing)?';
const ABOUT_A_FAILURE = new RegExp(String.raw`\b(?:${FAILS}|bug|buggy)\b`, 'i');
const CHECK = String.raw`\b(?:tests?|suite|specs?|checks?)\b|\btest_\w+`;
const GOES_WRONG = String.raw`\b(?:${FAILS}|pass(?:es|ing)?|red|green)\b`;
const ABOUT_THE_CHECK = new RegExp(`(?:${CHECK})[^\n]{0,60}${GOES_WRONG}|${GOES_WRONG}[^\n]{0,60}(?:${CHECK})`, 'i');
/** Wording can only hold an aid back. Without these words, it is still the model that decides to change something. */
const WANTS_WORDS =
  /\?|\b(?:why|what|how|explain|review|plan|diagnose|suggest|propose|show me|tell me)\b|\b(?:don['’]t|do not|no|without|never)\b[^.\n]{0,20}\b(?:(?:modify|chang|edit|touch|fix)\w*(?! (?:the |any )?tests?\b))\b/i;
const WANTS_FEWER_TESTS = /\b(?:remove|delete|drop|skip|disable)\b[^.\n]{0,30}\b(?:tests?|assert\w*|specs?)\b/i;
/** The user is waiting, and has not asked for this run. */
const FIRST_RUN_SECONDS = 30;
const MAX_SUSPECT_CHARS = 6000;

/** The check as it failed before the model had done anything. */
export interface Failure {
  /** The names of the tests that failed, where the runner is known. */
  failed: string[];
  /** The first failure, with the test's own statement. */
  evidence: Attachment;
  suspects: Excerpt[];
  /** The request is to get this check to pass, so a fix that does is its end. */
  isTheTask: boolean;
  /** Runs the check again, under a time limit, since a wrong fix can loop for ever. */
  check(): Promise<ResultEntry>;
}

export const isAboutTheCheck = (task: string): boolean => ABOUT_THE_CHECK.test(task);

const failures = new WeakMap<Run, Promise<Failure | undefined>>();

/** Runs the check, once for all the aids that ask. Nothing unless the request concerns a failure, and the check shows one. */
export function failureOf(run: Run, context: ExtensionContext): Promise<Failure | undefined> {
  const failure = failures.get(run) ?? findFailure(run, context);
  failures.set(run, failure);
  return failure;
}

async function findFailure(
  run: Run,
  { config, workspace, permissions, model }: ExtensionContext,
): Promise<Failure | undefined> {
  const { project, settings } = config;
  const task = run.request.text;
  const isAboutCheck = Boolean(settings.until) || isAboutTheCheck(task);
  if (['read-only', 'plan'].includes(permissions.mode) || !(isAboutCheck || ABOUT_A_FAILURE.test(task)))
    return undefined;
  const named = run.request.attachments?.map(({ name }) => name);
  const command = settings.test_command ?? (await findTestCommand(project, named));
  if (!command) return undefined;
  const started = performance.now();
  const purpose: Purpose = { text: 'to see the failure, and later to check each fix' };
  const check = (timeout?: number) => run.call('bash', { command, timeout }, purpose);
  const { tests, text } = await check(settings.until ? undefined : FIRST_RUN_SECONDS);
  if (tests?.passed !== false) return undefined;
  const timeout = 5 + Math.ceil((5 * (performance.now() - started)) / 1000);

  const report = readTestReport(text, project);
  const found = await findSuspects(workspace.jail, report, Math.min(MAX_SUSPECT_CHARS, model().window / 2));
  // The same rules hold as for the model's own reads.
  const mayRead = async ({ file, start, end }: Excerpt) =>
    workspace.seen.knowsWhole(file.place, file.bytes) ||
    (await run.call('read_file', { path: file.place.path, offset: start + 1, limit: end - start })).outcome === 'ok';
  const suspects: Excerpt[] = [];
  for (const suspect of found.suspects) if (await mayRead(suspect)) suspects.push(suspect);
  const statement = found.statement && textOf(found.statement).trim();
  const addsStatement =
    found.statement && statement && !report.digest.includes(statement) && (await mayRead(found.statement));
  const evidence = {
    name: command,
    text: addsStatement ? `${report.digest}\nIt fails at: ${statement}` : report.digest,
  };
  const namesSuspect = suspects.some(
    ({ name, file }) => task.split(/\W+/).includes(name) || task.includes(file.place.path),
  );
  const isHeldBack = WANTS_WORDS.test(task) || WANTS_FEWER_TESTS.test(task);
  const isTheTask = Boolean(settings.until) || ((isAboutCheck || namesSuspect) && !isHeldBack);
  return { failed: tests.failed ?? [], evidence, suspects, isTheTask, check: () => check(timeout) };
}
