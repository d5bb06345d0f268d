import stripJsonComments from 'strip-json-comments';
import * as z from 'zod';
import { attempt, UserError } from '../../core/errors.js';
import { parseJson } from '../../core/fields.js';
import { oneLine } from '../../core/text.js';

const EVENTS = [
  'PreToolUse',
  'PostToolUse',
  'UserPromptSubmit',
  'Stop',
  'SessionStart',
  'SessionEnd',
  'PreCompact',
  'Notification',
] as const;
const MAX_HOOKS = 100;
const SECONDS = { usual: 60, most: 600 };

export type HookEvent = (typeof EVENTS)[number];

export interface Hook {
  event: HookEvent;
  matcher: RegExp;
  command: string;
  timeoutMs: number;
  isProjects: boolean;
}

const entry = z.object({
  type: z.string().trim().toLowerCase().default('command'),
  command: z.string().optional(),
  timeout: z.coerce.number().positive().optional(),
});
const schema = z.object({
  hooks: z.record(z.string(), z.array(z.object({ matcher: z.string().default(''), hooks: z.array(entry) }))),
});

/** Reads Claude Code's form. `warn` is told of the hooks that lcode has no way to run. */
export function parseHooks(text: string, isProjects: boolean, warn: (text: string) => void): Hook[] {
  const json = parseJson(stripJsonComments(text, { trailingCommas: true }));
  if (json === undefined) throw new UserError('it is not valid JSON');
  const { data, error } = schema.safeParse(json);
  if (!data)
    throw new UserError(
      `${oneLine(error.issues[0]?.path.join('.') || 'hooks')} does not have the form that the manual shows`,
    );
  const hooks = Object.entries(data.hooks).flatMap(([written, groups]) =>
    groups.flatMap((group) =>
      group.hooks.flatMap(({ type, command, timeout = SECONDS.usual }) => {
        const event = EVENTS.find((name) => name.toLowerCase() === written.toLowerCase());
        const matcher = attempt(
          () => new RegExp(['', '*'].includes(group.matcher) ? '' : `^(?:${group.matcher})$`, 'i'),
        );
        if (event && matcher && command && type === 'command')
          return [{ event, matcher, command, timeoutMs: 1000 * Math.min(timeout, SECONDS.most), isProjects }];
        warn(
          `a hook for ${oneLine(written)} is left out: ${!event ? 'lcode has no such event' : !matcher ? 'its matcher is no regex' : 'it is no command'}`,
        );
        return [];
      }),
    ),
  );
  if (hooks.length > MAX_HOOKS) throw new UserError(`it may hold at most ${MAX_HOOKS} hooks`);
  return hooks;
}
