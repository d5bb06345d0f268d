import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statsAt } from './disk.js';

export function hashOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** Writes a file of the store, whole or not at all. */
export function writePrivate(path: string, content: string | Buffer): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode: 0o600 });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Copies of files, each named by the hash of its bytes. */
export class Blobs {
  constructor(readonly folder: string) {}

  put(bytes: Buffer): string {
    const hash = hashOf(bytes);
    const path = this.pathOf(hash);
    // A fresh date keeps another lcode's clean-up off a copy that is about to be referred to again.
    if (statsAt(path)?.size === bytes.length) utimesSync(path, new Date(), new Date());
    else writePrivate(path, bytes);
    return hash;
  }

  /** Nothing, where the copy is missing or damaged. */
  get(hash: string): Buffer | undefined {
    const bytes = existsSync(this.pathOf(hash)) ? readFileSync(this.pathOf(hash)) : undefined;
    return bytes && hashOf(bytes) === hash ? bytes : undefined;
  }

  hashes(): Set<string> {
    return new Set(existsSync(this.folder) ? readdirSync(this.folder) : []);
  }

  pathOf(hash: string): string {
    return join(this.folder, hash);
  }
}
