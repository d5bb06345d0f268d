import { join } from 'node:path';
import { findModel, readCatalog } from '../../../catalog/catalog.js';
import type { Sized } from '../../../catalog/fit.js';
import { type Metadata, shapeOf } from '../../../catalog/shape.js';
import type { Config } from '../../../config/load.js';
import { readCached, writeCached } from '../../../storage/json-cache.js';
import type { InstalledModel, OllamaApi } from '../api.js';

/** An installed model's size, from its own metadata. Nothing for one that runs elsewhere, or that cannot be read. */
export async function sizeInstalled(
  config: Config,
  api: OllamaApi,
  model: InstalledModel,
  signal?: AbortSignal,
): Promise<Sized | undefined> {
  if (model.remote_host || model.remote_model) return undefined;
  const path = join(config.paths.cache, 'metadata', `${encodeURIComponent(model.digest)}.json`);
  let metadata = readCached(path) as Metadata | undefined;
  if (typeof metadata?.['general.architecture'] !== 'string') {
    metadata = await fetchMetadata(api, model.name, signal).catch(() => signal?.throwIfAborted() ?? undefined);
    if (metadata) writeCached(path, metadata);
  }
  const known = findModel(readCatalog(), model.name);
  const shape = (metadata && shapeOf(metadata)) ?? known?.shape;
  return shape && { weights: model.size, shape, usefulContext: known?.usefulContext };
}

/** Only a verbose answer has the per-layer arrays, but it brings the whole vocabulary too, so it is asked for last. */
async function fetchMetadata(api: OllamaApi, model: string, signal?: AbortSignal): Promise<Metadata> {
  const show = async (verbose: boolean): Promise<[string, unknown][]> => {
    const { model_info = {} } = await api.show({ model, verbose }, signal);
    return Object.entries(model_info).filter(
      ([key]) => key === 'general.architecture' || !/^(general|tokenizer)\./.test(key),
    );
  };
  const brief = await show(false);
  const elided = brief.some(([, value]) => value === null || (Array.isArray(value) && value.length === 0));
  return Object.fromEntries(elided ? await show(true) : brief);
}
