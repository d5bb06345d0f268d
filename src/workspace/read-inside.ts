import { lstatSync, readFileSync } from 'node:fs';
import { decodeText } from '../core/encoding.js';
import { isSecretFile } from '../core/secret-files.js';
import { MAX_FILE_MIB } from './files.js';
import { Jail } from './jail.js';

/** A project file's text; empty where it is missing, unreadable, or a link to a secret, to git's own files or out of the project. */
export function readInside(project: string, name: string): string {
  try {
    const place = new Jail(project).resolve(name);
    const stats = lstatSync(place.realPath);
    const isWithheld = isSecretFile(place.realPath) || /(^|\/)\.git\//i.test(place.path);
    if (isWithheld || !stats.isFile() || stats.size > MAX_FILE_MIB * 2 ** 20) return '';
    // Hundreds are read at the start, where turns of the event loop would cost more than the reading.
    return decodeText(readFileSync(place.realPath)).replace(/\r\n?/g, '\n').trim();
  } catch {
    return '';
  }
}
