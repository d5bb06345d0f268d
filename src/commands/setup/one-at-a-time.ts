import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import type { Config } from '../../config/load.js';
import { codeOf, UserError } from '../../core/errors.js';

const STALE_MS = 5000;
const RETRY_MS = 500;

/** Two setups would write into each other's downloads. The lock of one that was killed runs out in a few seconds. */
export async function oneAtATime<T>({ paths }: Config, work: () => Promise<T>): Promise<T> {
  mkdirSync(paths.state, { recursive: true, mode: 0o700 });
  const retries = { retries: (2 * STALE_MS) / RETRY_MS, factor: 1, minTimeout: RETRY_MS };
  // A laptop that slept through its updates of the lock has lost nothing else.
  const options = { realpath: false, stale: STALE_MS, retries, onCompromised: () => {} };
  const unlock = await lock(join(paths.state, 'setup'), options).catch((error: unknown) => {
    throw codeOf(error) === 'ELOCKED' ? new UserError('Another `lcode setup` is at work. Wait until it ends.') : error;
  });
  try {
    return await work();
  } finally {
    await unlock().catch(() => {});
  }
}
