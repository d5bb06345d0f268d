import { UserError } from '../../src/core/errors.js';

/** Prepares and runs a call as the loop does. `asked` has the effects that went to `permit`, which `allows` rules on. */
export async function runTool(tool, args, { allows = () => true, asked = [], maxChars = 20_000, signal } = {}) {
  const { effect, run } = await tool.prepare(args);
  const progress = [];
  const output = await run({
    signal: signal ?? new AbortController().signal,
    maxChars,
    progress: (text) => progress.push(text),
    async permit(later) {
      asked.push(later);
      if (!allows(later)) throw new UserError('Refused.');
    },
  });
  return { ...output, effect, asked, progress };
}
