import type { CatalogModel } from '../catalog/catalog.js';
import type { Settings } from '../config/settings.js';
import type { Sampling } from '../core/model.js';
import type { Think } from '../core/thinking.js';

const MAX_REPLY_TOKENS = 32_768;

/** The reply's limit where the request sets none. Some servers send nothing during a call, so only this ends an endless one. */
export function replyLimit({ window, maxOutput = MAX_REPLY_TOKENS }: { window: number; maxOutput?: number }): number {
  return Math.min(MAX_REPLY_TOKENS, maxOutput, Math.floor(window / 2));
}

/** What the user has set. */
export function ownSampling({ temperature, top_p, top_k, seed }: Settings): Sampling {
  return Object.fromEntries(Object.entries({ temperature, top_p, top_k, seed }).filter(([, n]) => n !== undefined));
}

/** The maker's advice for each mode of reasoning, under what the user has set. */
export function samplingFor(known: CatalogModel | undefined, settings: Settings): (think: Think) => Sampling {
  return (think) => ({ ...known?.sampling, ...(!think && known?.sampling_no_think), ...ownSampling(settings) });
}
