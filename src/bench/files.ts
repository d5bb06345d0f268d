import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../core/errors.js';

const MAX_FILES = 20_000;
const MAX_BYTES = 256 * 1024 * 1024;

/** The plain files under a folder, relative and sorted. Links are left out, as they could lead out of it. */
export function listFiles(root: string, skip: (path: string) => boolean = () => false): string[] {
  const files: string[] = [];
  const folders = existsSync(root) ? [''] : [];
  let bytes = 0;
  for (const folder of folders) {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (entry.isDirectory() && !skip(`${path}/`)) folders.push(`${path}/`);
      if (entry.isFile() && !skip(path)) {
        files.push(path);
        bytes += statSync(join(root, path)).size;
      }
      if (files.length + folders.length > MAX_FILES || bytes > MAX_BYTES) {
        throw new UserError(`${root} is too large for a task: the limits are ${MAX_FILES} files and 256 MiB.`);
      }
    }
  }
  return files.sort();
}

export function copyFiles(from: string, to: string, files = listFiles(from)): void {
  for (const file of files) {
    mkdirSync(dirname(join(to, file)), { recursive: true });
    copyFileSync(join(from, file), join(to, file));
  }
}

/** A short name for some content, which changes when that does. */
export function fingerprint(parts: Iterable<string | Buffer>): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest('hex').slice(0, 12);
}
