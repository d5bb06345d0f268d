import { sameModel } from '../../catalog/catalog.js';
import type { InstalledModel, LoadedModel, OllamaApi } from '../../core/ollama.js';

const ANSWER_TIMEOUT_MS = 5000;
/** From this version on, the `size` of a loaded model leaves out weights that are mapped from disk. */
const FIRST_VERSION_WITHOUT_MAPPED = '0.40';

export const SPILL_REMEDY =
  'Use a smaller --context, close what else uses the GPU, or see `lcode models` for a model that fits.';

async function listed<T>(api: OllamaApi, path: string): Promise<T[]> {
  const answer = await api.get<{ models?: T[] }>(path, AbortSignal.timeout(ANSWER_TIMEOUT_MS)).catch(() => undefined);
  return answer?.models ?? [];
}

/** None when no server answers. */
export const installedModels = (api: OllamaApi): Promise<InstalledModel[]> => listed(api, '/api/tags');
export const loadedModels = (api: OllamaApi): Promise<LoadedModel[]> => listed(api, '/api/ps');

export async function findInstalled(api: OllamaApi, name: string): Promise<InstalledModel | undefined> {
  return (await installedModels(api)).find((model) => sameModel(model.name, name));
}

/** The percentage of a loaded model that is on the GPU. */
export async function percentOnGpu(api: OllamaApi, name: string): Promise<number | undefined> {
  const loaded = (await loadedModels(api)).find((model) => sameModel(model.name, name));
  if (!loaded?.size_vram) return loaded && 0;
  const { version } = await api.get<{ version: string }>('/api/version', AbortSignal.timeout(ANSWER_TIMEOUT_MS));
  const understated = version.localeCompare(FIRST_VERSION_WITHOUT_MAPPED, 'en', { numeric: true }) >= 0;
  const weights = understated ? ((await findInstalled(api, name))?.size ?? 0) : 0;
  return Math.floor((100 * loaded.size_vram) / Math.max(loaded.size, loaded.size_vram, weights));
}
