import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../../config/load.js';
import { settingsSchema } from '../../config/settings.js';
import { readCached, writeCached } from '../../storage/json-cache.js';
import type { Tuning } from '../engine.js';

const schema = settingsSchema.pick({ draft: true, num_batch: true });

function pathOf({ paths, settings: { provider, base_url, model }, env }: Config): string {
  const key = createHash('sha256').update(JSON.stringify([provider, base_url ?? env.OLLAMA_HOST, model]));
  return join(paths.state, 'tuned', `${key.digest('hex').slice(0, 16)}.json`);
}

export const readTuning = (config: Config): Tuning | undefined => schema.safeParse(readCached(pathOf(config))).data;

/** With no tuning, forgets the one that was kept. */
export function keepTuning(config: Config, tuning?: Tuning): void {
  if (tuning) writeCached(pathOf(config), tuning);
  else rmSync(pathOf(config), { force: true });
}

/** The user's own settings win. */
export function withTuning(config: Config, tuning: Tuning): Config {
  return { ...config, settings: { ...tuning, ...config.settings } };
}

export const describeTuning = (tuning: Tuning): string =>
  Object.entries(tuning)
    .map(([key, value]) => `${key} = ${value}`)
    .join(', ') || 'defaults';
