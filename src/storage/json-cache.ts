// For what only saves time: a file that is missing, damaged or unwritable means that it is worked out again.
import { readFileSync } from 'node:fs';
import { attempt } from '../core/errors.js';
import { replaceFile } from './replace-file.js';

export function readCached(path: string): unknown {
  return attempt(() => JSON.parse(readFileSync(path, 'utf8')));
}

export function writeCached(path: string, value: unknown): void {
  attempt(() => replaceFile(path, JSON.stringify(value), { flush: false }));
}
