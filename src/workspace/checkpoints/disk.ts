import { isUtf8 } from 'node:buffer';
import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { codeOf } from '../../core/errors.js';
import { ABSENT, type PathState, parentsOf } from './change.js';

export const MIB = 1024 * 1024;
/** The largest file that is copied when it is certain to be overwritten. */
const MAX_FILE_BYTES = 512 * MIB;
const PERMISSIONS = 0o7777;

/** Stores a file's bytes, and gives their hash. */
export type Keep = (bytes: Buffer) => string;

// A name need not be UTF-8. Then each of its high bytes stands as a lone surrogate, which no real text contains.
function nameOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : 0xdc00 + byte)));
}

/** A name or path in the form that the system takes. */
export function rawName(name: string): string | Buffer {
  if (name.isWellFormed()) return name;
  const bytesOf = (char: string) => (char.isWellFormed() ? Buffer.from(char) : Buffer.of(char.charCodeAt(0) & 0xff));
  return Buffer.concat(Array.from(name, bytesOf));
}

export function locate(project: string, path: string): string | Buffer {
  return rawName(`${project}/${path}`);
}

export function namesIn(folder: string | Buffer): string[] {
  const names = readdirSync(folder);
  return names.some((name) => name.includes('\ufffd')) ? readdirSync(folder, 'buffer').map(nameOf) : names;
}

/** Nothing, where the path leads nowhere or through a folder that is closed to us. */
export function statsAt(location: string | Buffer): Stats | undefined {
  try {
    return lstatSync(location, { throwIfNoEntry: false });
  } catch (error) {
    if (['ENOTDIR', 'EACCES', 'ELOOP', 'ENAMETOOLONG'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** Nothing, too, where the way leads through a link: that is another file, perhaps outside the project. */
export function directStats(project: string, path: string): Stats | undefined {
  const isDirect = parentsOf(path).every((parent) => statsAt(locate(project, parent))?.isDirectory());
  return isDirect ? statsAt(locate(project, path)) : undefined;
}

function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return `${size}:${mtimeMs}:${ctimeMs}:${ino}`;
}

export function folderState({ mode }: Stats): PathState {
  return { kind: 'folder', mode: mode & PERMISSIONS };
}

export function readState(
  location: string | Buffer,
  keep: Keep,
  stats = statsAt(location),
  maxBytes = MAX_FILE_BYTES,
): PathState {
  if (!stats) return ABSENT;
  const unsaved = (why: string): PathState => ({ kind: 'unsaved', why, stamp: stampOf(stats) });
  if (stats.isDirectory()) return folderState(stats);
  if (!stats.isFile() && !stats.isSymbolicLink()) return unsaved('not a regular file');
  if (stats.isFile() && stats.size > maxBytes) return unsaved('too large');
  let bytes: Buffer;
  try {
    bytes = stats.isFile() ? readFileSync(location) : readlinkSync(location, 'buffer');
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? ABSENT : unsaved('unreadable');
  }
  if (stats.isSymbolicLink()) return { kind: 'link', target: nameOf(bytes) };
  return { kind: 'file', hash: keep(bytes), mode: stats.mode & PERMISSIONS };
}
