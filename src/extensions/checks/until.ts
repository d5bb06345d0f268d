import type { Extension } from '../../core/extension.js';
import { currentTestRun } from '../../core/results.js';
import type { ExtensionContext } from '../../session/context.js';

const MAX_HANDBACKS = 2;

/** `--until COMMAND`: the request is done when that passes, and stuck if the model gives up before. */
export function until({ config, permissions }: ExtensionContext): Extension {
  const command = config.settings.until;
  if (!command) return {};
  return {
    onRequest(run) {
      let handbacks = 0;
      return {
        async onAnswer() {
          if (permissions.mode === 'plan') return undefined;
          const known = currentTestRun(run.calls.map(({ result }) => result));
          const { exitCode, outcome, text } = known?.subject === command ? known : await run.call('bash', { command });
          if (exitCode === 0) return undefined;
          if (outcome !== 'ok' || handbacks++ === MAX_HANDBACKS) return { stuck: `\`${command}\` does not pass.` };
          const attachments = [{ name: command, text }];
          return { text: 'The task is done only when this passes. Go on.', problem: 'the check fails', attachments };
        },
      };
    },
  };
}
