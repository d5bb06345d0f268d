import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { type Arena, type Ground, openArena } from '../../bench/arena.js';
import { UserError } from '../../core/errors.js';
import { stripControls } from '../../core/text.js';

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
    if (!consent && !(await agrees(warning))) throw new UserError(`${warning} Pass --yes to accept that.`);
    return open({ env, hidden, sandboxed: false });
  }
}

/** A repository that holds the tasks holds their hidden tests too. */
function historiesOf(folder: string): string[] {
  const parent = dirname(folder);
  return [join(folder, '.git'), ...(parent === folder ? [] : historiesOf(parent))].filter(existsSync);
}

async function agrees(warning: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question(`${stripControls(warning)}\nGo on? [y/N] `), closed]).catch(
    () => '',
  );
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
