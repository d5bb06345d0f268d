import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { fullModelName } from '../../catalog/catalog.js';
import { bestFit, WORKING_WINDOW } from '../../catalog/fit.js';
import type { Config } from '../../config/load.js';
import { readCached, writeCached } from '../../storage/json-cache.js';
import { ollamaAddress } from './address.js';
import type { OllamaApi } from './api.js';
import type { Load } from './model.js';
import { measureCapacity } from './sizing/capacity.js';
import { findInstalled } from './sizing/loaded.js';
import { sizeInstalled } from './sizing/size-installed.js';

/** Whatever took the memory may be gone by then. */
const REMEMBER_MS = 7 * 24 * 60 * 60 * 1000;

const fittedSchema = z.object({
  at: z.number(),
  /** The settings under which memory ran out. */
  asked: z.object({ context: z.int().optional(), num_batch: z.int().optional() }),
  load: z.object({ window: z.int().positive(), batch: z.int().positive().optional() }),
});

function fittedPath(config: Config, name: string): string {
  const key = `${new URL(ollamaAddress(config).url).host} ${fullModelName(name)}`;
  return join(config.paths.state, 'fitted', `${encodeURIComponent(key)}.json`);
}

export function rememberFitted(config: Config, name: string, load: Load): void {
  const { context, num_batch } = config.settings;
  writeCached(fittedPath(config, name), { at: Date.now(), asked: { context, num_batch }, load });
}

export function forgetFitted(config: Config, name: string): void {
  rmSync(fittedPath(config, name), { force: true });
}

/** The settings' window, or else the largest useful one that fits. `lowered` if running out of memory taught less. */
export async function chooseLoad(
  config: Config,
  api: OllamaApi,
  name: string,
  signal?: AbortSignal,
): Promise<Load & { lowered: boolean }> {
  const { context, num_batch } = config.settings;
  const wanted = context ?? (await fittingWindow(config, api, name, signal));
  const { data: fitted } = fittedSchema.safeParse(readCached(fittedPath(config, name)));
  if (!fitted || Date.now() - fitted.at > REMEMBER_MS) return { window: wanted, batch: num_batch, lowered: false };
  // A flag, or a setting that has been changed since, is a wish to try again.
  const insists = context !== undefined && (config.flags.context !== undefined || context !== fitted.asked.context);
  const window = insists ? wanted : Math.min(wanted, fitted.load.window);
  const batch = num_batch === fitted.asked.num_batch ? fitted.load.batch : num_batch;
  return { window, batch, lowered: window !== wanted || batch !== num_batch };
}

async function fittingWindow(config: Config, api: OllamaApi, name: string, signal?: AbortSignal): Promise<number> {
  const [{ budget }, sized] = await Promise.all([
    measureCapacity(config, api),
    findInstalled(api, name).then((model) => model && sizeInstalled(config, api, model, signal)),
  ]);
  return budget && sized ? bestFit(sized, budget).window : WORKING_WINDOW;
}
