import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/**
 * Has `write` make a draft, and puts that in the target's place at one stroke.
 * Not write-file-atomic: it takes a short write on a full disk for success, and drops an owner that it cannot keep.
 */
export function writeAtomically(target: string | Buffer, draft: string | Buffer, write: () => void): void {
  try {
    write();
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/**
 * Gives one of lcode's own files all of its new content or none of it. A link stays a link, and a new file is private.
 * Waiting for the disk is too slow for thousands of files, so `flush` can be off where damage is noticed on reading.
 */
export function replaceFile(path: string, content: string | Uint8Array, { flush = true } = {}): void {
  const exists = existsSync(path);
  const target = exists ? realpathSync(path) : path;
  const draft = `${target}.${process.pid}.tmp`;
  if (!existsSync(dirname(target))) mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  const mode = exists ? statSync(target).mode : 0o600;
  writeAtomically(target, draft, () => writeFileSync(draft, content, { mode, flag: 'wx', flush }));
}
