import { isOwnName, readCatalog, sameModel, variantName } from '../../../catalog/catalog.js';
import { isAtLeast } from '../../../core/text.js';
import type { InstalledModel, LoadedModel, OllamaApi } from '../api.js';

const ANSWER_TIMEOUT_MS = 5000;
/** From this version on, the `size` of a loaded model leaves out weights that are mapped from disk. */
const FIRST_VERSION_WITHOUT_MAPPED = '0.40';

export const SPILL_REMEDY =
  'Use a smaller --context, close what else uses the GPU, or see `lcode models` for a model that fits.';

const quickly = (): AbortSignal => AbortSignal.timeout(ANSWER_TIMEOUT_MS);

/** None when no server answers. */
export const installedModels = (api: OllamaApi): Promise<InstalledModel[]> => api.installed(quickly()).catch(() => []);
export const loadedModels = (api: OllamaApi): Promise<LoadedModel[]> => api.loaded(quickly()).catch(() => []);

export async function findInstalled(api: OllamaApi, name: string): Promise<InstalledModel | undefined> {
  return (await installedModels(api)).find((model) => sameModel(model.name, name));
}

/** The percentage of a loaded model that is on the GPU. */
export async function percentOnGpu(api: OllamaApi, name: string): Promise<number | undefined> {
  const loaded = (await loadedModels(api)).find((model) => sameModel(model.name, name));
  if (!loaded?.size_vram) return loaded && 0;
  const understated = isAtLeast(await api.version(quickly()), FIRST_VERSION_WITHOUT_MAPPED);
  const weights = understated ? ((await findInstalled(api, name))?.size ?? 0) : 0;
  return Math.floor((100 * loaded.size_vram) / Math.max(loaded.size, loaded.size_vram, weights));
}

/** The model from which setup made a text-only variant, if it is still installed and can see. */
export async function findWithVision(api: OllamaApi, variant: string): Promise<string | undefined> {
  if (!isOwnName(variant)) return undefined;
  const names = (await installedModels(api)).map(({ name }) => name);
  const model = names.find((name) => !sameModel(name, variant) && sameModel(variantName(readCatalog(), name), variant));
  const shown = model ? await api.show({ model }).catch(() => undefined) : undefined;
  return shown?.capabilities?.includes('vision') ? model : undefined;
}
