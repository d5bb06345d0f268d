import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../core/errors.js';
import { type Http, HttpError } from './http.js';

const MOST_FRUITLESS_TRIES = 3;
const RETRY_WAIT_MS = 500;

export interface RemoteFile {
  url: string;
  size: number;
  sha256?: string;
  headers?: Record<string, string>;
}

export function bytesPresent(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

export async function sha256Of(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 20 }), hash);
  return hash.digest('hex');
}

/** Fetches a file, going on from whatever an earlier try left at `path`, and returns its SHA-256. */
export async function download(
  http: Http,
  file: RemoteFile,
  path: string,
  onBytes: (done: number) => void,
): Promise<string> {
  mkdirSync(dirname(path), { recursive: true });
  // With no checksum, nothing shows that the bytes on disk belong to the same version.
  if (!file.sha256 || bytesPresent(path) > file.size) rmSync(path, { force: true });
  let fruitless = 0;
  for (let best = bytesPresent(path); best < file.size; best = Math.max(best, bytesPresent(path))) {
    const failure = await fetchRest(http, file, path, onBytes).catch((error: unknown) => error);
    if (bytesPresent(path) > best) fruitless = 0;
    else if (++fruitless < MOST_FRUITLESS_TRIES && !isRefusal(failure)) await sleep(RETRY_WAIT_MS * fruitless);
    else {
      const cause = failure ? messageOf(failure) : 'it ended early';
      throw new UserError(`The download of ${file.url} stopped: ${cause}. Run the command again to resume it.`);
    }
  }
  const sha256 = await sha256Of(path);
  if (file.sha256 && sha256 !== file.sha256) {
    rmSync(path);
    throw new UserError(`${file.url} does not match its SHA-256 checksum, and was discarded. Try again.`);
  }
  return sha256;
}

function isRefusal(error: unknown): boolean {
  return error instanceof HttpError && [401, 403, 404].includes(error.status ?? 0);
}

async function fetchRest(http: Http, file: RemoteFile, path: string, onBytes: (done: number) => void): Promise<void> {
  const start = bytesPresent(path);
  const range = start > 0 ? { range: `bytes=${start}-` } : undefined;
  const response = await http(file.url, { headers: { ...file.headers, ...range, 'accept-encoding': 'identity' } });
  const resumed = response.status === 206;
  let done = resumed ? start : 0;
  await pipeline(
    async function* () {
      for await (const chunk of response.body ?? []) {
        done += chunk.length;
        if (done > file.size) throw new Error('it is longer than announced');
        onBytes(done);
        yield chunk;
      }
    },
    createWriteStream(path, { flags: resumed ? 'a' : 'w' }),
  );
}
