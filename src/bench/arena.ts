import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { UserError } from '../core/errors.js';
import type { Sandbox } from '../core/sandbox.js';
import { stripControls } from '../core/text.js';
import { askOnce } from '../terminal/questions.js';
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

interface GroundOptions {
  env: NodeJS.ProcessEnv;
  taskFolders: string[];
  resultFolders: string[];
  /** Whether to go on without asking, should there be no sandbox. */
  consent: boolean;
}

/** Finds out whether there is a sandbox, by opening the arena in which tests will run. */
export async function openGround(folder: string, options: GroundOptions): Promise<{ ground: Ground; arena: Arena }> {
  const { env, taskFolders, resultFolders, consent } = options;
  const hidden = [...taskFolders, ...taskFolders.flatMap(historiesOf), ...resultFolders];
  const open = async (ground: Ground) => ({ ground, arena: await openArena(folder, ground) });
  try {
    return await open({ env, hidden, sandboxed: true });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const warning = `There is no sandbox: ${error.message} Without one, the model's commands run unasked, with your rights.`;
    if (!consent && !(await askOnce(`${stripControls(warning)}\nGo on?`, process.stderr)))
      throw new UserError(`${warning} Pass --yes to accept that.`);
    return open({ env, hidden, sandboxed: false });
  }
}

/** A repository that holds the tasks holds their hidden tests too. */
function historiesOf(folder: string): string[] {
  const parent = dirname(folder);
  return [join(folder, '.git'), ...(parent === folder ? [] : historiesOf(parent))].filter(existsSync);
}
