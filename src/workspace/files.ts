import { randomBytes } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { access, lstat, mkdir, open, readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf, messageOf, UserError } from '../core/errors.js';
import type { Place } from './jail.js';

const MAX_FILE_MIB = 20;

export function statOf(path: string): Promise<Stats | undefined> {
  return stat(path).catch(() => undefined);
}

export async function isFolder(path: string): Promise<boolean> {
  return (await statOf(path))?.isDirectory() ?? false;
}

export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, 8192).includes(0);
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

/** Writes all of the bytes or none. An existing file keeps its mode, its owner and its hard links. */
export async function writeBytes({ path, realPath }: Place, bytes: Buffer): Promise<void> {
  try {
    const stats = await statOf(realPath);
    if (!stats) {
      await mkdir(dirname(realPath), { recursive: true });
      return await swapIn(realPath, bytes);
    }
    // A rename would succeed where the file itself is protected.
    if (!(stats.mode & 0o222)) throw new Error('it is read-only');
    await access(realPath, constants.W_OK);
    if (stats.nlink > 1) return await overwrite(realPath, bytes);
    await swapIn(realPath, bytes, stats).catch((error) => {
      // Another user's file, a folder that takes no new files, or a file that is a mount point.
      if (!['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '')) throw error;
      return overwrite(realPath, bytes);
    });
  } catch (error) {
    throw new UserError(`${path} cannot be written: ${messageOf(error)}`);
  }
}

// Not write-file-atomic: it takes a short write on a full disk for success, and drops an owner that it cannot keep.
async function swapIn(realPath: string, bytes: Buffer, like?: Stats): Promise<void> {
  const temporary = join(dirname(realPath), `.lcode-${randomBytes(6).toString('hex')}.tmp`);
  const file = await open(temporary, 'wx', like ? 0o600 : 0o666);
  try {
    try {
      await file.writeFile(bytes);
      if (like) {
        const { uid, gid } = await file.stat();
        if (uid !== like.uid || gid !== like.gid) await file.chown(like.uid, like.gid);
        await file.chmod(like.mode);
      }
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(temporary, realPath);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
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
