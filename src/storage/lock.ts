import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../core/errors.js';
import { isAlive, statFields } from '../core/processes.js';

const HOST = encodeURIComponent(hostname());
let claims = 0;

/** Leaves a file that says that this process holds `name`, and gives what removes it. Many can hold one name. */
export function claim(folder: string, name: string): () => void {
  const path = join(folder, [name, HOST, process.pid, startOf(process.pid), claims++].join('@'));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(path, '', { mode: 0o600 });
  return () => rmSync(path, { force: true });
}

export const isClaimed = (folder: string, name: string): boolean => holdersOf(folder, name).length > 0;

/**
 * Claims `name` for this caller alone. `what` is for the error when another has it. Each claimant leaves its file and
 * then looks for others, so two never both win, and a dead one's file can be removed without a race.
 */
export function takeLock(folder: string, name: string, what: string): () => void {
  const release = claim(folder, name);
  if (holdersOf(folder, name).length === 1) return release;
  release();
  const [other] = holdersOf(folder, name);
  const remedy =
    !other || other.host === HOST
      ? `(process ${other?.pid ?? 'unknown'}). Let it finish, or close it`
      : `on ${other.host}. If not, delete ${other.path}`;
  throw new UserError(`${what} is in use by another lcode ${remedy}.`);
}

/** Also removes the claims of dead processes. */
function holdersOf(folder: string, wanted: string): { host?: string; pid?: string; path: string }[] {
  return readdirSync(folder).flatMap((file) => {
    const [name, host, pid, start] = file.split('@');
    const path = join(folder, file);
    if (host !== HOST || isRunning(Number(pid), start, path)) return name === wanted ? [{ host, pid, path }] : [];
    rmSync(path, { force: true });
    return [];
  });
}

/** Process ids are reused, so the start must match too: exactly where the system tells it, else by the last boot. */
function isRunning(pid: number, start: string | undefined, file: string): boolean {
  if (start) return startOf(pid) === start;
  const claimed = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return claimed >= Date.now() - uptime() * 1000 && isAlive(pid);
}

/** When a live process started, in clock ticks. Empty where there is no /proc. */
function startOf(pid: number): string {
  const fields = statFields(pid);
  return fields[0] === 'Z' ? '' : (fields[19] ?? '');
}
