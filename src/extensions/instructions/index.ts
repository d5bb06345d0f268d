import { dirname, resolve } from 'node:path';
import type { Entry } from '../../core/entry.js';
import { warning } from '../../core/events.js';
import type { Extension, Run } from '../../core/extension.js';
import { isWithin } from '../../core/paths.js';
import { foldersDownTo } from '../../core/repository.js';
import { count } from '../../core/text.js';
import type { ExtensionContext } from '../../session/context.js';
import { type Instructions, readInstructions } from './files.js';
import { fitted } from './fit.js';
import { rememberCommand } from './remember.js';

const CHARS_PER_TOKEN = 3;
const MAX_CHARS = 24_000;
const NESTED = 'Follow these instructions for the files in their folders.';

/** The user's instructions and the project's, in the prompt; and those of a folder, once the model touches it. */
export function instructions(context: ExtensionContext): Extension {
  const { config, emit, model } = context;
  const { project, paths } = config;
  const dropped = new WeakSet<Entry>();
  const warned = new Set<string>();

  function fit(all: Instructions[], maxChars: number): Instructions[] {
    return fitted(all, Math.min(MAX_CHARS, maxChars)).map(({ name, text, isCut }) => {
      if (isCut && !warned.has(name))
        emit(
          warning(`${name} is too long for this window: the model gets its first ${count(text.length, 'character')}.`),
        );
      if (isCut) warned.add(name);
      return { name, text };
    });
  }

  async function tellNested(run: Run, touched: string[]): Promise<void> {
    const inside = touched.filter((path) => path !== project && isWithin(project, path));
    const folders = new Set(inside.flatMap((path) => foldersDownTo(dirname(path), project).slice(1)));
    const all = await readInstructions([...folders], context);
    const isSent = ({ name }: Instructions) =>
      run.conversation.entries.some(
        (entry) =>
          entry.type === 'note' &&
          entry.text === NESTED &&
          !dropped.has(entry) &&
          entry.attachments?.some((one) => one.name === name),
      );
    const attachments = fit(
      all.filter((one) => !isSent(one)),
      (model().window / 10) * CHARS_PER_TOKEN,
    );
    if (attachments.length > 0) run.tell({ text: NESTED, attachments });
  }

  return {
    commands: () => [rememberCommand(context)],
    async prompt(maxTokens) {
      const all = await readInstructions([paths.config, ...foldersDownTo(project)], context);
      return fit(all, maxTokens * CHARS_PER_TOKEN).map(({ name, text }) => ({
        label: name,
        text: `${name}:\n${text}`,
      }));
    },
    onRequest: (run) => ({
      onStart: () => tellNested(run, run.request.attachments?.map(({ name }) => resolve(project, name)) ?? []),
      async afterCalls(calls) {
        const touched = calls.flatMap(
          ({ effect, result }) => (result.outcome === 'ok' && effect && 'realPath' in effect && effect.realPath) || [],
        );
        await tellNested(run, touched);
        return undefined;
      },
    }),
    onCompaction(entries) {
      for (const entry of entries) dropped.add(entry);
    },
  };
}
