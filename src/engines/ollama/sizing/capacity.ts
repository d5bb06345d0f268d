import { type CacheOptions, hasOwnEngine } from '../../../catalog/cache.js';
import type { Budget } from '../../../catalog/fit.js';
import type { Config } from '../../../config/load.js';
import { isLoopback } from '../../../core/hosts.js';
import { formatMemory, GIB, oneLine } from '../../../core/text.js';
import { detectHardware } from '../../../hardware/detect.js';
import type { Gpu, Hardware } from '../../../hardware/machine.js';
import { divideMemory, spareMemory } from '../../../hardware/spare.js';
import type { OllamaApi } from '../api.js';
import { serverVersion } from '../server/start.js';
import { loadedModels } from './loaded.js';

/** What there is to run a model in. */
export interface Capacity {
  /** Absent when the server is on another machine. */
  hardware?: Hardware;
  /** Absent then too, unless the settings give one. */
  budget?: Budget;
  /** Absent when no server answers. */
  version?: string;
}

export async function measureCapacity(config: Config, api: OllamaApi): Promise<Capacity> {
  const [hardware, version, loaded] = await Promise.all([
    isLoopback(api.url) ? detectHardware() : undefined,
    serverVersion(api),
    loadedModels(api),
  ]);
  const held = { gpu: 0, ram: 0 };
  for (const { size, size_vram } of loaded) {
    held.gpu += size_vram;
    held.ram += size - size_vram;
  }
  const { memory_budget_gib } = config.settings;
  const memory = memory_budget_gib
    ? divideMemory(memory_budget_gib * GIB, hardware)
    : hardware && spareMemory(hardware, held);
  return { hardware, version, budget: memory && { ...memory, cache: cacheOptions(config, version) } };
}

/** No endpoint tells how a server was started, so this goes by the settings, and then by our own environment. */
function cacheOptions({ settings, env }: Config, version = ''): CacheOptions {
  // Without flash attention Ollama may ignore the cache type, and say nothing.
  const flash = /^(1|true)$/i.test(env.OLLAMA_FLASH_ATTENTION ?? '');
  const inherited = (['q8_0', 'q4_0'] as const).find(
    (type) => flash && type === env.OLLAMA_KV_CACHE_TYPE?.toLowerCase(),
  );
  return {
    type: settings.kv_cache_type ?? inherited,
    batch: settings.num_batch,
    slots: Math.max(1, Number(env.OLLAMA_NUM_PARALLEL) || 1),
    ownEngine: hasOwnEngine(version),
  };
}

export function describeHardware({ gpus, ram }: Hardware): string {
  const cards = gpus.length > 0 ? gpus.map(describeGpu) : ['no GPU seen'];
  return [...cards, `${formatMemory(ram.totalBytes)} of RAM`].join(', ');
}

function describeGpu({ name, unified, totalBytes, freeBytes }: Gpu): string {
  const free = freeBytes === undefined ? '' : `, ${formatMemory(freeBytes)} free`;
  const own = totalBytes === undefined ? 'memory unknown: set memory_budget_gib' : formatMemory(totalBytes) + free;
  return `${oneLine(name)} (${unified ? 'unified memory' : own})`;
}
