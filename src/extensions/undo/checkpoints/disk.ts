import { isUtf8 } from 'node:buffer';
import { accessSync, constants, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { codeOf } from '../../../core/errors.js';
import { ABSENT, type PathState, parentsOf } from './change.js';

export const MIB = 1024 * 1024;
/** Above this, a file is copied by the system and not read into memory. */
export const LARGE_FILE_BYTES = 4 * MIB;
const PERMISSIONS = 0o7777;

/** A path in the form that the system takes. */
export type Location = string | Buffer;

/** Stores a file's bytes, and gives their hash. */
export interface Keeper {
  put(bytes: Buffer): string;
  /** Gives nothing where the disk has no room for it. */
  putFile(location: Location, size: number): Promise<string | undefined>;
}

// A name need not be UTF-8. Then each of its high bytes stands as a lone surrogate, which no real text contains.
function nameOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : 0xdc00 + byte)));
}

export function rawName(name: string): Location {
  if (name.isWellFormed()) return name;
  const bytesOf = (char: string) => (char.isWellFormed() ? Buffer.from(char) : Buffer.of(char.charCodeAt(0) & 0xff));
  return Buffer.concat(Array.from(name, bytesOf));
}

export function locate(project: string, path: string): Location {
  return rawName(`${project}/${path}`);
}

export function namesIn(folder: Location): string[] {
  const names = readdirSync(folder);
  return names.some((name) => name.includes('\ufffd')) ? readdirSync(folder, 'buffer').map(nameOf) : names;
}

/** Nothing, where the path leads nowhere or through a folder that is closed to us. */
export function statsAt(location: Location): Stats | undefined {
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

/** Stays the same through a move. An inode's number alone is soon used again. A file with several paths has none. */
export function identityOf(stats: Stats): string | undefined {
  if (!stats.isDirectory() && stats.nlink > 1) return undefined;
  const { dev, ino, birthtimeMs, size, mtimeMs } = stats;
  return [dev, ino, birthtimeMs, ...(stats.isDirectory() ? [] : [size, mtimeMs])].join('-');
}

export function folderState({ mode }: Stats): PathState {
  return { kind: 'folder', mode: mode & PERMISSIONS };
}

export function unsavedState(why: string, { size, mtimeMs, ctimeMs, ino }: Stats): PathState {
  return { kind: 'unsaved', why, stamp: `${size}:${mtimeMs}:${ctimeMs}:${ino}` };
}

export async function readState(
  location: Location,
  keeper: Keeper,
  stats: Stats | null = statsAt(location) ?? null,
): Promise<PathState> {
  if (!stats) return ABSENT;
  if (stats.isDirectory()) return folderState(stats);
  if (!stats.isFile() && !stats.isSymbolicLink()) return unsavedState('not a regular file', stats);
  let bytes: Buffer | undefined;
  try {
    if (stats.isSymbolicLink()) return { kind: 'link', target: nameOf(readlinkSync(location, 'buffer')) };
    if (stats.size > LARGE_FILE_BYTES) accessSync(location, constants.R_OK);
    else bytes = readFileSync(location);
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? ABSENT : unsavedState('unreadable', stats);
  }
  const hash = bytes ? keeper.put(bytes) : await keeper.putFile(location, stats.size);
  if (!hash) return unsavedState('too large for the free disk space', stats);
  return { kind: 'file', hash, mode: stats.mode & PERMISSIONS, inode: stats.nlink > 1 ? stats.ino : undefined };
}
