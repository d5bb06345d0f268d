import { decodeText } from '../core/encoding.js';
import { isSecretFile } from '../core/secret-files.js';
import { readBytes } from './files.js';
import { Jail } from './jail.js';

/** A project file's text; empty where it is missing, unreadable, or a link to a secret, to git's own files or out of the project. */
export async function readInside(project: string, name: string): Promise<string> {
  try {
    const place = new Jail(project).resolve(name);
    const bytes =
      isSecretFile(place.realPath) || /(^|\/)\.git\//i.test(place.path) ? undefined : await readBytes(place);
    return bytes ? decodeText(bytes).replace(/\r\n?/g, '\n').trim() : '';
  } catch {
    return '';
  }
}
