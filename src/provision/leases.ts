import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../core/errors.js';

/** `user`: an lcode that needs the server. `stopping`: a keeper that has found none, and is ending it. */
type Role = 'user' | 'stopping';

/** Leaves a mark in a server's folder, and returns what removes it. The mark of a dead process counts for nothing. */
export function takeLease(folder: string, role: Role): () => void {
  const path = join(folder, `${role}.${process.pid}.${randomUUID()}`);
  writeFileSync(path, '');
  return () => rmSync(path, { force: true });
}

export function isLeased(folder: string, role: Role): boolean {
  return readdirSync(folder).some((name) => {
    const [kind, pid] = name.split('.');
    if (kind !== role) return false;
    if (isAlive(Number(pid))) return true;
    rmSync(join(folder, name), { force: true });
    return false;
  });
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
