import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import { codeOf, UserError } from '../core/errors.js';

const HOST = encodeURIComponent(hostname());
let claims = 0;

/**
 * Takes the lock `name` in a folder, and gives what releases it. `what` is for the error when another lcode has it.
 * Each claimant leaves a file of its own and then looks for others, so two never both win, and a dead one's file
 * can be removed without a race.
 */
export function takeLock(folder: string, name: string, what: string): () => void {
  const mine = [name, HOST, process.pid, startOf(process.pid), claims++].join('@');
  const release = (): void => rmSync(join(folder, mine), { force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, mine), '', { mode: 0o600 });
  for (const other of readdirSync(folder)) {
    const [otherName, host, pid, start] = other.split('@');
    if (other === mine) continue;
    const path = join(folder, other);
    if (host === HOST && !isRunning(Number(pid), start, path)) rmSync(path, { force: true });
    else if (otherName === name) {
      release();
      const remedy =
        host === HOST ? `(process ${pid}). Let it finish, or close it` : `on ${host}. If not, delete ${path}`;
      throw new UserError(`${what} is in use by another lcode ${remedy}.`);
    }
  }
  return release;
}

/** Process ids are reused, so the start must match too: exactly where the system tells it, else by the last boot. */
function isRunning(pid: number, start: string | undefined, claim: string): boolean {
  if (start) return startOf(pid) === start;
  const claimed = statSync(claim, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (claimed < Date.now() - uptime() * 1000) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** When a live process started, in clock ticks. Empty where there is no /proc. */
function startOf(pid: number): string {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? '' : (fields[19] ?? '');
  } catch {
    return '';
  }
}
