import type { Outcome } from '../../core/entry.js';

/** An outcome under the names that scripts rely on. */
export function resultOf(outcome: Outcome, sessionId?: string): object {
  const { status, text, reason, usage, steps, mended } = outcome;
  return {
    type: 'result',
    session_id: sessionId,
    status,
    text,
    reason,
    files_changed: outcome.filesChanged,
    commands: outcome.commands.map(({ command, exitCode }) => ({ command, exit_code: exitCode })),
    tests: outcome.tests,
    refused: outcome.refused,
    usage: {
      input_tokens: usage.inputTokens,
      output_tokens: usage.outputTokens,
      read_ms: Math.round(usage.readMs),
      write_ms: Math.round(usage.writeMs),
    },
    steps,
    tool_errors: outcome.toolErrors,
    mended,
    elapsed_ms: outcome.elapsedMs,
  };
}

/** JSON leaves the upper control characters raw, and a terminal would act on them. */
export function jsonLine(value: object): string {
  return `${JSON.stringify(value).replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`)}\n`;
}
