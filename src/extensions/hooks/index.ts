import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Extension } from '../../core/extension.js';
import type { ExtensionContext } from '../../session/context.js';
import type { Hooks } from './hooks.js';
import { hooksFor } from './request.js';

/** The user's and the project's own commands, run at the points that Claude Code names. */
export function hookFiles(context: ExtensionContext): Extension {
  const { project, paths, settings } = context.config;
  const files = [join(paths.config, 'hooks.json'), join(project, '.lcode', 'hooks.json')] as const;
  if (settings.permission_mode === 'read-only' || !files.some(existsSync)) return {};
  let hooks: Hooks;
  let started: string | undefined;
  return {
    ready: import('./hooks.js').then(({ Hooks }) => {
      hooks = new Hooks(context);
      hooks.load(...files);
    }),
    onRequest(run) {
      const isResumed = run.conversation.entries.some(({ type }) => type === 'request');
      const source = started === context.sessionId() ? undefined : isResumed ? 'resume' : started ? 'clear' : 'startup';
      started = context.sessionId();
      return hooksFor(run, hooks, source);
    },
    onQuestion: ({ reason }) => void hooks.fire('Notification', { message: reason }, ['permission_prompt']),
    onCompaction: () => void hooks.fire('PreCompact', {}),
    async close() {
      if (started) await hooks.fire('SessionEnd', { reason: 'other' });
      await hooks.close();
    },
  };
}
