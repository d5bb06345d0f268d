import { randomUUID } from 'node:crypto';
import { type Fields, isFields, parseJson } from '../../core/fields.js';
import { oneLine, shellWord, stripControls } from '../../core/text.js';
import type { Shell } from '../../workspace/shell.js';
import type { Hook } from './settings.js';

const BLOCKS = 2;
const MAX_NOTE_CHARS = 4000;
/** The input travels on a command line, which holds 128 KiB. */
const MAX_FIELD_CHARS = 12_000;

export interface Verdict {
  /** Why it objects, if it does. */
  block?: string;
  note?: string;
  /** For the user: how it failed. */
  fault?: string;
  timedOut?: boolean;
}

/** Runs one hook with its input as JSON, and reads its answer as Claude Code does. */
export async function runHook(
  hook: Hook,
  input: Fields & { cwd: string },
  shell: Shell,
  signal?: AbortSignal,
): Promise<Verdict> {
  const json = JSON.stringify(input, (_, value) =>
    typeof value === 'string' ? value.slice(0, MAX_FIELD_CHARS).toWellFormed() : value,
  );
  // A shell gives one stream, so the errors are held back and come after a mark.
  const mark = randomUUID();
  const piped = `printf %s ${shellWord(json)} | bash -c ${shellWord(hook.command)} 2>&1 >&3 | tail -c ${MAX_NOTE_CHARS}`;
  const line = `export CLAUDE_PROJECT_DIR=${shellWord(input.cwd)}; exec 3>&1; errors=$(${piped}; exit \${PIPESTATUS[1]}); status=$?; printf ${mark}%s "$errors"; exit $status`;
  const { how, exitCode, output } = await shell.run(line, { timeoutMs: hook.timeoutMs, signal });
  signal?.throwIfAborted();
  if (how === 'timed-out')
    return { timedOut: true, fault: `took over ${hook.timeoutMs / 1000} s, and is off for this session` };
  const [stdout = '', stderr = ''] = stripControls(output)
    .split(mark)
    .map((text) => text.trim());
  if (exitCode === BLOCKS) return { block: stderr || 'It gave no reason.' };
  if (exitCode !== 0) return { fault: `ended with status ${exitCode}: ${oneLine(stderr, 200)}` };

  const text = (value: unknown) => (value ? String(value).slice(0, MAX_NOTE_CHARS).toWellFormed() : undefined);
  const answer = parseJson(stdout);
  if (!isFields(answer))
    return { note: ['SessionStart', 'UserPromptSubmit'].includes(hook.event) ? text(stdout) : undefined };
  const specific = isFields(answer.hookSpecificOutput) ? answer.hookSpecificOutput : {};
  const objects = answer.decision === 'block' || ['deny', 'ask'].includes(String(specific.permissionDecision));
  const reason = text(specific.permissionDecisionReason ?? answer.reason) ?? 'It gave no reason.';
  return { block: objects ? reason : undefined, note: text(specific.additionalContext) };
}
