import { setTimeout as sleep } from 'node:timers/promises';
import type { WriteEffect } from '../../core/effect.js';
import type { Extension } from '../../core/extension.js';
import { count, oneLine } from '../../core/text.js';
import type { PreparedCall } from '../../core/tool.js';
import type { ExtensionContext } from '../../session/context.js';
import { readText } from '../../workspace/files.js';
import { commandEnvironment } from '../../workspace/shell.js';
import type { Diagnostic, LanguageClient } from './client.js';
import { findServer, LANGUAGES, type Language } from './servers.js';

/** What comes later than this is told at a later step. */
const WAIT_MS = 1000;
const MAX_ERRORS = 5;

/** Tells the model of the errors that its write has brought into a file, as the project's language server sees them. */
export function languageServer({ config, workspace }: ExtensionContext): Extension {
  const { project, trusted, settings, env } = config;
  // A server runs the project's code, such as its plugins and build scripts, and it would do so outside the sandbox.
  if (!trusted || settings.sandbox || settings.permission_mode === 'read-only') return {};
  const clients = new Map<Language, Promise<LanguageClient | undefined>>();
  /** By file: the last write, and what came too late about it. */
  const writes = new Map<string, { late?: string }>();
  let isSlow = false;

  function clientFor(path: string): Promise<LanguageClient | undefined> | undefined {
    const language = LANGUAGES.find(({ files }) => files.test(path));
    if (language && !clients.has(language)) clients.set(language, start(language));
    return language && clients.get(language);
  }

  async function start(language: Language): Promise<LanguageClient | undefined> {
    const argv = findServer(language, config);
    const options = { cwd: project, env: commandEnvironment(env) };
    return argv && new (await import('./client.js')).LanguageClient(argv, language.name, options);
  }

  async function newErrors({ path, realPath, content }: WriteEffect): Promise<string> {
    const client = await clientFor(realPath);
    const [before, after] = await Promise.all(
      [content.before, content.after].map((bytes) =>
        bytes ? client?.errorsIn(realPath, new TextDecoder().decode(bytes)) : [],
      ),
    );
    return before && after ? describe(path, added(before, after)) : '';
  }

  /** A file that is read is likely to be changed next, so the server gets to know it meanwhile. */
  async function prepareFor(realPath: string): Promise<void> {
    const client = await clientFor(realPath);
    const bytes = client && (await readText(workspace.jail.placeOf(realPath)));
    if (bytes) await client?.errorsIn(realPath, new TextDecoder().decode(bytes));
  }

  const checked = ({ effect, run }: PreparedCall): PreparedCall => ({
    effect,
    async run(context) {
      const output = await run(context);
      if (effect.kind === 'read' && effect.realPath) prepareFor(effect.realPath).catch(() => {});
      if (effect.kind !== 'write' || output.repairs?.includes('syntax-check')) return output;
      const write: { late?: string } = {};
      writes.set(effect.path, write);
      const started = performance.now();
      const pending = newErrors(effect).finally(() => {
        isSlow = performance.now() - started > WAIT_MS;
      });
      const errors = await Promise.race([pending, sleep(isSlow ? 0 : WAIT_MS, undefined, { ref: false })]);
      if (errors === undefined) {
        isSlow = true;
        void pending.then((late) => Object.assign(write, { late }));
      }
      if (!errors) return output;
      const repairs = [...(output.repairs ?? []), 'language-server'];
      return { text: `${output.text}\n${errors}`, summary: `${output.summary}, new errors`, repairs };
    },
  });

  return {
    wrapTool: (tool) => (tool.external ? tool : { ...tool, prepare: (args) => tool.prepare(args).then(checked) }),
    onRequest() {
      writes.clear();
      return {
        afterCalls() {
          const late = [...writes].filter(([, { late }]) => late);
          for (const [path] of late) writes.delete(path);
          return late.length > 0 ? { text: late.map(([, { late }]) => late).join('\n') } : undefined;
        },
      };
    },
    async close() {
      for (const client of clients.values()) (await client)?.close();
    },
  };
}

/** By message, since an edit moves the lines. */
function added(before: Diagnostic[], after: Diagnostic[]): Diagnostic[] {
  const old = before.map(({ message }) => message);
  return after.filter(({ message }) => !old.includes(message) || !old.splice(old.indexOf(message), 1));
}

function describe(path: string, errors: Diagnostic[]): string {
  const lines = errors
    .slice(0, MAX_ERRORS)
    .map(({ range, message }) => `${path}:${range.start.line + 1}: ${oneLine(message, 200)}`);
  return errors.length > 0 ? [`Your change brought in ${count(errors.length, 'error')}:`, ...lines].join('\n') : '';
}
