import { createHash, randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { attempt } from '../../../core/errors.js';
import { replaceFile } from '../../../storage/replace-file.js';
import { type Keeper, LARGE_FILE_BYTES, type Location, MIB, statsAt } from './disk.js';

/** A copy never takes the last of the disk. */
const SPARE_BYTES = 256 * MIB;

function hashOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

async function hashOfFile(location: Location): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(fs.createReadStream(location, { highWaterMark: MIB }), hash);
  return hash.digest('hex');
}

/** Tells what a file holds, and keeps no copy. */
export const HASH_ONLY: Keeper = { put: hashOf, putFile: hashOfFile };

/** Copies of files, each named by the hash of its bytes. */
export class Blobs implements Keeper {
  /** The size of the large copies made since this was last set to zero. */
  bytesAdded = 0;

  constructor(readonly folder: string) {}

  put(bytes: Buffer): string {
    const hash = hashOf(bytes);
    const path = this.pathOf(hash);
    // A fresh date keeps another lcode's clean-up off a copy that is about to be referred to again.
    if (statsAt(path)?.size === bytes.length) fs.utimesSync(path, new Date(), new Date());
    else replaceFile(path, bytes, { flush: false });
    return hash;
  }

  /** Clones the file where the file system can. It is the copy that is hashed, since the file may still be changing. */
  async putFile(location: Location, size: number): Promise<string | undefined> {
    const { bavail, bsize } = fs.statfsSync(this.folder);
    if (bavail * bsize < 2 * size + SPARE_BYTES) return undefined;
    const draft = this.pathOf(`${randomBytes(8).toString('hex')}.tmp`);
    try {
      await copyFile(location, draft, fs.constants.COPYFILE_FICLONE);
      fs.chmodSync(draft, 0o600);
      fs.utimesSync(draft, new Date(), new Date());
      const hash = await hashOfFile(draft);
      fs.renameSync(draft, this.pathOf(hash));
      this.bytesAdded += size;
      return hash;
    } finally {
      fs.rmSync(draft, { force: true });
    }
  }

  /** Nothing, where the copy is large, missing or damaged. */
  get(hash: string): Buffer | undefined {
    const bytes = this.sizeOf(hash) <= LARGE_FILE_BYTES ? attempt(() => fs.readFileSync(this.pathOf(hash))) : undefined;
    return bytes && hashOf(bytes) === hash ? bytes : undefined;
  }

  async isSound(hash: string): Promise<boolean> {
    return this.sizeOf(hash) > LARGE_FILE_BYTES
      ? (await hashOfFile(this.pathOf(hash))) === hash
      : Boolean(this.get(hash));
  }

  startsWith(hash: string, header: Buffer): boolean {
    const start = Buffer.alloc(header.length);
    const file = attempt(() => fs.openSync(this.pathOf(hash), 'r'));
    if (file === undefined) return false;
    fs.readSync(file, start);
    fs.closeSync(file);
    return start.equals(header);
  }

  /** A file that is there keeps its inode. */
  copyTo(hash: string, location: Location): void {
    fs.copyFileSync(this.pathOf(hash), location, fs.constants.COPYFILE_FICLONE);
  }

  sizeOf(hash: string): number {
    return statsAt(this.pathOf(hash))?.size ?? 0;
  }

  hashes(): Set<string> {
    return new Set(fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : []);
  }

  pathOf(hash: string): string {
    return join(this.folder, hash);
  }
}
