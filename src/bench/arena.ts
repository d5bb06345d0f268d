import { mkdirSync, mkdtempSync, realpathSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Sandbox } from '../core/sandbox.js';
import type { Confinement } from '../workspace/sandbox/confinement.js';
import { openOsSandbox } from '../workspace/sandbox/os-sandbox.js';
import { type Ending, Shell, type WaitOptions } from '../workspace/shell.js';

/** The rules for everything that a model's code can touch. */
export interface Ground {
  env: NodeJS.ProcessEnv;
  sandboxed: boolean;
  /** Folders with hidden tests, solutions or earlier transcripts in them. */
  hidden: string[];
}

/** A folder, and a way to run programs that can change nothing else. */
export interface Arena {
  folder: string;
  run(argv: string[], options: RunOptions): Promise<Ending & { output: string }>;
  /** Ends what is still running. The folder stays. */
  close(): Promise<void>;
}

interface RunOptions extends WaitOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

/** These would change how lcode or a test runner behaves, or point at a server behind the meter's back. */
const NOT_INHERITED = /^(LCODE_|OLLAMA_|OPENAI_|ANTHROPIC_|NODE_OPTIONS$|NODE_TEST_CONTEXT$|(HTTPS?|ALL)_PROXY$)/i;

const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

export async function openArena(
  folder: string,
  { env, sandboxed, hidden }: Ground,
  access: Pick<Confinement, 'readable' | 'network'> = {},
): Promise<Arena> {
  mkdirSync(folder, { recursive: true });
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !NOT_INHERITED.test(name)));
  const sandbox: Sandbox | undefined = sandboxed
    ? await openOsSandbox({ root: folder, hidden, env, ...access })
    : undefined;
  const shell = new Shell({ cwd: folder, env: inherited, sandbox });
  return {
    folder,
    async run(argv, { cwd = folder, env: extra = {}, ...wait }) {
      const exports = Object.entries(extra).map(([name, value = '']) => `export ${name}=${quote(value)};`);
      const ran = await shell.run(`${exports.join(' ')} cd ${quote(cwd)} && exec ${argv.map(quote).join(' ')}`, wait);
      await ran.command.stop();
      return ran;
    },
    async close() {
      await shell.close();
      await sandbox?.close();
    },
  };
}

export function scratchFolder(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), 'lcode-bench-')));
}

/** Frees a folder's name, even if a model has left something in it that cannot be removed. */
export async function discard(folder: string): Promise<void> {
  const aside = mkdtempSync(`${folder}-`);
  renameSync(folder, aside);
  await rm(aside, { recursive: true, force: true }).catch(() => {});
}
