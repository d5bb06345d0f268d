import type { Settings } from '../../config/settings.js';
import type { Run } from '../../core/extension.js';
import type { ExtensionContext } from '../../session/context.js';
import { findTestCommand } from '../../workspace/test-command.js';
import type { Findings } from './examine.js';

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

/** The check as it failed before the model had done anything. */
export interface Failure extends Findings {
  /** The request is to get this check to pass, so a fix that does is its end. */
  isTheTask: boolean;
}

export const isAboutTheCheck = (task: string): boolean => ABOUT_THE_CHECK.test(task);

/** Whether `tries` takes over when the model's own attempt has come to nothing. */
export const canTry = ({ suspects, lines }: Failure, { tries, without }: Settings): boolean =>
  tries > 1 && !without.includes('tries') && suspects.length + lines.length > 0;

const failures = new WeakMap<Run, Promise<Failure | undefined>>();

/** Runs the check, once for all the aids that ask. Nothing unless the request concerns a failure, and the check shows one. */
export function failureOf(run: Run, context: ExtensionContext): Promise<Failure | undefined> {
  const failure = failures.get(run) ?? findFailure(run, context);
  failures.set(run, failure);
  return failure;
}

async function findFailure(run: Run, context: ExtensionContext): Promise<Failure | undefined> {
  const { project, settings } = context.config;
  const task = run.request.text;
  const isAboutCheck = Boolean(settings.until) || isAboutTheCheck(task);
  if (['read-only', 'plan'].includes(context.permissions.mode) || !(isAboutCheck || ABOUT_A_FAILURE.test(task)))
    return undefined;
  const named = run.request.attachments?.map(({ name }) => name);
  const command = settings.test_command ?? (await findTestCommand(project, named));
  if (!command) return undefined;
  const { examine } = await import('./examine.js');
  const findings = await examine(run, context, command, settings.until ? undefined : FIRST_RUN_SECONDS);
  if (!findings) return undefined;
  const namesSuspect = findings.suspects.some(
    ({ name, file }) => task.split(/\W+/).includes(name) || task.includes(file.place.path),
  );
  const isHeldBack = WANTS_WORDS.test(task) || WANTS_FEWER_TESTS.test(task);
  const isTheTask = Boolean(settings.until) || ((isAboutCheck || namesSuspect) && !isHeldBack);
  return { ...findings, isTheTask };
}
