import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { attempt } from '../../core/errors.js';
import { info } from '../../core/events.js';
import type { Extension, MadeCall, Run } from '../../core/extension.js';
import { endingsOf, isTestFile } from '../../core/paths.js';
import type { ExtensionContext } from '../../session/context.js';
import type { FileContext } from '../../tools/context.js';
import { linesOf } from '../../tools/lines.js';
import { readText } from '../../workspace/files.js';
import { findSyntaxFault } from '../../workspace/syntax.js';
import { askForWholeFile } from './whole-file.js';

/** One failed change is ordinary. This many more than good ones show that the model cannot edit by tool call. */
const MIN_FAILURES = 2;
const MAX_REWRITES = 2;
/** A longer file takes minutes to write out, and a small model's copy of it drifts. */
const MAX_BYTES = 2000;
/** The server loses its cache of the conversation, so that has to be quick to read again. */
const MAX_CONVERSATION_TOKENS = 4000;

/** Some models fail at a change as a tool call that they get right as a block of code, so they are asked again that way. */
export function rewrite({ workspace, emit }: ExtensionContext): Extension {
  /** The model's failed changes in this session, less its good ones. */
  let failures = 0;
  return {
    onRequest(run) {
      const ownCalls = new Set<unknown>();
      let failed: MadeCall | undefined;
      let tries = 0;
      return {
        async afterCalls(calls) {
          failed = undefined;
          for (const made of calls.filter(({ call }) => ['edit_file', 'write_file'].includes(call.name))) {
            failed = (await hasFailed(made, run, workspace)) ? made : undefined;
            if (!ownCalls.has(made.call.arguments)) failures += failed ? 1 : made.result.changed ? -1 : 0;
          }
          return undefined;
        },
        async beforeReply() {
          const isDue =
            failures >= MIN_FAILURES && tries < MAX_REWRITES && run.conversation.tokens() < MAX_CONVERSATION_TOKENS;
          const file = isDue && failed && (await fileToRewrite(failed, run, workspace));
          failed = undefined;
          if (!file) return undefined;
          tries++;
          emit(info(`Asking the model for the whole of ${file.name}.`));
          const content = await askForWholeFile(run, file);
          if (!content) return undefined;
          const args = { path: file.name, content };
          ownCalls.add(args);
          run.repaired('rewrite');
          return { call: { name: 'write_file', arguments: args } };
        },
      };
    },
  };
}

/** It was not made, or it broke the syntax. To send a change again that has been made is no failure. */
async function hasFailed({ call, result, effect }: MadeCall, { calls }: Run, { jail }: FileContext): Promise<boolean> {
  if (result.outcome !== 'ok') return result.outcome === 'failed';
  if (effect?.kind !== 'write')
    return !calls.some((made) => made.result.changed && made.call.arguments.path === call.arguments.path);
  const isBroken = async (bytes?: Uint8Array) =>
    Boolean(bytes && (await findSyntaxFault(jail.project, effect.path, bytes)));
  return (await isBroken(effect.content.after)) && !(await isBroken(effect.content.before));
}

/** The short file that a failed call set out to change, as it was before, if the model has seen all of it. */
async function fileToRewrite({ call, effect }: MadeCall, run: Run, { jail, seen }: FileContext) {
  const [path, task] = [String(call.arguments.path), run.request.text];
  // The `a.py` of the task, for the model's `/home/user/a.py`. No hint talks it out of that.
  const named = () => endingsOf(path).find((ending) => task.includes(ending) && !task.includes(posix.dirname(path)));
  const place = attempt(() => jail.resolve(path)) ?? attempt(() => jail.resolve(named() ?? path));
  const bytes = place && (await readText(place).catch(() => undefined));
  if (!place || !bytes || bytes.length > MAX_BYTES || !isUtf8(bytes) || !seen.knowsWhole(place, bytes))
    return undefined;
  const text = linesOf((effect?.kind === 'write' && effect.content.before) || bytes).join('\n');
  // The model will see nothing but the task and the file, so the task must not lean on what else the user has said.
  const said = run.conversation.entries.filter(
    (entry) => entry.type === 'request' || (entry.type === 'note' && entry.from === 'user'),
  );
  const standsAlone = said.at(-1) === run.request && (said.length === 1 || task.includes(posix.basename(place.path)));
  // Told to get the tests to pass, a model would write them anew without their assertions.
  return standsAlone && !text.includes('```') && !isTestFile(place.path) ? { name: place.path, text } : undefined;
}
