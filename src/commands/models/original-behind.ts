import { sameModel, variantName } from '../../catalog/catalog.js';
import type { OllamaApi } from '../../core/ollama.js';
import { installedModels } from './loaded.js';
import { readCatalog } from './read-catalog.js';

/** The installed model, with its vision projector, from which setup made a text-only variant. */
export async function originalBehind(api: OllamaApi, variant: string): Promise<string | undefined> {
  const names = (await installedModels(api)).map(({ name }) => name);
  return names.find((name) => !sameModel(name, variant) && sameModel(variantName(readCatalog(), name), variant));
}
