import { randomBytes } from 'node:crypto';
import { chmodSync, chownSync, constants, type Stats, statSync, writeFileSync } from 'node:fs';
import { access, lstat, mkdir, open, readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { asUtf8, isUtf16 } from '../core/encoding.js';
import { codeOf, messageOf, UserError } from '../core/errors.js';
import { writeAtomically } from '../storage/replace-file.js';
import type { Place } from './jail.js';

export const MAX_FILE_MIB = 20;
export const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;

export function statOf(path: string): Promise<Stats | undefined> {
  return stat(path).catch(() => undefined);
}

export async function isFolder(path: string): Promise<boolean> {
  return (await statOf(path))?.isDirectory() ?? false;
}

/** For what `readText` gives, in which only broken UTF-16 keeps its own mark. */
export function isBinary(bytes: Buffer): boolean {
  return isUtf16(bytes) || bytes.subarray(0, 8192).includes(0);
}

/** A file's bytes, or nothing where there is no such file. Refuses what could block or fill the memory. */
export async function readBytes({ path, realPath }: Place): Promise<Buffer | undefined> {
  // Not `stat`: a link that is left in a resolved path goes round in a circle, and must not pass for a missing file.
  const stats = await lstat(realPath).catch(() => undefined);
  if (!stats) return undefined;
  if (!stats.isFile()) throw new UserError(`${path} is ${stats.isDirectory() ? 'a folder' : 'not a regular file'}.`);
  if (stats.size > MAX_FILE_MIB * 2 ** 20) {
    throw new UserError(`${path} is larger than ${MAX_FILE_MIB} MiB. Search it with grep.`);
  }
  return readFile(realPath).catch((error) => {
    throw new UserError(`${path} cannot be read: ${messageOf(error)}`);
  });
}

/** Like `readBytes`, with UTF-16 turned into UTF-8, which is what the file tools work on. */
export async function readText(place: Place): Promise<Buffer | undefined> {
  const bytes = await readBytes(place);
  return bytes && asUtf8(bytes);
}

/** Writes all of the bytes or none. An existing file keeps its mode, its owner and its hard links. */
export async function writeBytes({ path, realPath }: Place, bytes: Buffer): Promise<void> {
  try {
    const stats = await statOf(realPath);
    if (!stats) {
      await mkdir(dirname(realPath), { recursive: true });
      return swapIn(realPath, bytes);
    }
    // A rename would succeed where the file itself is protected.
    if (!(stats.mode & 0o222)) throw new Error('it is read-only');
    await access(realPath, constants.W_OK);
    if (stats.nlink > 1) return await overwrite(realPath, bytes);
    try {
      swapIn(realPath, bytes, stats);
    } catch (error) {
      // Another user's file, a folder that takes no new files, or a file that is a mount point.
      if (!['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '')) throw error;
      await overwrite(realPath, bytes);
    }
  } catch (error) {
    throw new UserError(`${path} cannot be written: ${messageOf(error)}`);
  }
}

function swapIn(realPath: string, bytes: Buffer, like?: Stats): void {
  const draft = join(dirname(realPath), `.lcode-${randomBytes(6).toString('hex')}.tmp`);
  writeAtomically(realPath, draft, () => {
    writeFileSync(draft, bytes, { flag: 'wx', mode: like ? 0o600 : 0o666, flush: true });
    if (!like) return;
    const { uid, gid } = statSync(draft);
    if (uid !== like.uid || gid !== like.gid) chownSync(draft, like.uid, like.gid);
    chmodSync(draft, like.mode);
  });
}

/** Keeps the inode. The file grows first, so that a full disk fails before any old byte is gone. */
async function overwrite(realPath: string, bytes: Buffer): Promise<void> {
  const file = await open(realPath, 'r+');
  try {
    const { size } = await file.stat();
    const growth = bytes.subarray(size);
    const { bytesWritten } = await file.write(growth, 0, growth.length, size);
    if (bytesWritten < growth.length) {
      await file.truncate(size);
      throw new Error('the disk is full');
    }
    await file.writeFile(bytes);
    await file.truncate(bytes.length);
    await file.sync();
  } finally {
    await file.close();
  }
}
