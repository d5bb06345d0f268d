import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import { claim, isClaimed } from '../../storage/lock.js';
import { packageFile } from '../../storage/package-file.js';

const START_TIMEOUT_MS = 90_000;
const STOP_TIMEOUT_MS = 10_000;
const POLL_MS = 50;

/** A server that lcode may start. */
export interface ManagedServer {
  /** Holds the claims on it, and its log. */
  folder: string;
  answers(): Promise<boolean>;
  /** Called only when it has to be started. */
  command(): Promise<{ argv: string[]; env: NodeJS.ProcessEnv }>;
  /** Such as "Ollama did not start at URL". */
  failure: string;
}

export interface HoldOptions {
  onStart?(): void;
  signal?: AbortSignal;
}

/** Makes sure that a server runs, until the returned function is called or this process ends. */
export async function hold(server: ManagedServer, { onStart, signal }: HoldOptions = {}): Promise<() => void> {
  const release = claim(server.folder, 'user');
  try {
    await waitWhile(() => isClaimed(server.folder, 'stopping'), signal);
    if (!(await server.answers())) {
      onStart?.();
      await start(server, signal);
    }
    return release;
  } catch (error) {
    release();
    throw error;
  }
}

/** Waits for a server that nobody holds to be gone, and its memory with it. */
export function untilStopped(folder: string): Promise<void> {
  return waitWhile(() => isClaimed(folder, 'keeper') && !isClaimed(folder, 'user'));
}

async function waitWhile(holds: () => boolean, signal?: AbortSignal): Promise<void> {
  const patience = Date.now() + STOP_TIMEOUT_MS;
  while (holds() && Date.now() < patience) await sleep(POLL_MS, null, { signal });
}

/** Two that start at once need no lock: only one can bind the port, and both then use that one. */
async function start({ folder, answers, command, failure }: ManagedServer, signal?: AbortSignal): Promise<void> {
  const { argv, env } = await command();
  const logPath = join(folder, 'server.log');
  const log = openSync(logPath, 'w');
  const child = spawn(process.execPath, [packageFile('dist/keeper.js'), folder, ...argv], {
    cwd: folder,
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !/(KEY|TOKEN|SECRET|PASSWORD)$/i.test(name))),
    detached: true,
    windowsHide: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  child.unref();
  for (const deadline = Date.now() + START_TIMEOUT_MS; Date.now() < deadline; await sleep(POLL_MS, null, { signal })) {
    const gaveUp = child.exitCode !== null;
    if (await answers()) return;
    if (gaveUp) break;
  }
  const lastError = readFileSync(logPath, 'utf8')
    .match(/^.*error\b.*$/gim)
    ?.at(-1);
  throw new UserError(`${failure}${lastError ? ` (${oneLine(lastError, 200)})` : ''}. See ${logPath}.`);
}
