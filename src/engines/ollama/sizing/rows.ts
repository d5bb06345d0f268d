import { findModel, ownName, readCatalog, sameModel, shortName } from '../../../catalog/catalog.js';
import { type Budget, bestFit, type Fit, largestWindow, type Sized } from '../../../catalog/fit.js';
import type { Config } from '../../../config/load.js';
import type { ListedModel } from '../../../core/session.js';
import { formatSize, formatWindow } from '../../../core/text.js';
import { ollamaAddress } from '../address.js';
import { OllamaApi } from '../api.js';
import { measureCapacity } from './capacity.js';
import { installedModels } from './loaded.js';
import { sizeInstalled } from './size-installed.js';

/** A model, and how it fits. What cannot be known is absent. */
export interface ModelRow {
  name: string;
  /** Its entry in the catalog. */
  key?: string;
  installed: boolean;
  bytes: number;
  sized?: Sized;
  /** At the window that a session would take. */
  fit?: Fit;
  largest?: number;
}

export const PLACES = { gpu: 'GPU', split: 'split', cpu: 'CPU' };

export function withFit(row: ModelRow, budget?: Budget): ModelRow {
  const { sized } = row;
  return sized && budget ? { ...row, fit: bestFit(sized, budget), largest: largestWindow(sized, budget) } : row;
}

function describeFit({ placement, window }: Fit): string {
  return placement ? `${formatWindow(window)} · ${PLACES[placement]}` : 'does not fit';
}

export async function installedRows(config: Config, api: OllamaApi, signal?: AbortSignal): Promise<ModelRow[]> {
  const rows: ModelRow[] = [];
  // One at a time, since the answer about a single model can take tens of megabytes.
  for (const model of await installedModels(api)) {
    const sized = await sizeInstalled(config, api, model, signal);
    const key = findModel(readCatalog(), model.name)?.key;
    rows.push({ name: model.name, key, installed: true, bytes: model.size, sized });
  }
  return rows;
}

/** The catalog in its order, each model replaced by its installed copies, and then the other installed models. */
export function mergeWithCatalog(installed: ModelRow[]): ModelRow[] {
  const known = readCatalog().models.flatMap((model): ModelRow[] => {
    const isOwn = (row: ModelRow): number => Number(sameModel(row.name, ownName(model.key)));
    const copies = installed.filter(({ key }) => key === model.key).sort((a, b) => isOwn(b) - isOwn(a));
    const absent = { name: shortName(model.tag), key: model.key, installed: false, bytes: model.weights, sized: model };
    return copies.length > 0 ? copies : [absent];
  });
  return [...known, ...installed.filter(({ key }) => !key)];
}

export async function listModels(config: Config, signal: AbortSignal): Promise<ListedModel[]> {
  const api = new OllamaApi(ollamaAddress(config));
  const [rows, { budget }] = await Promise.all([installedRows(config, api, signal), measureCapacity(config, api)]);
  return rows
    .map((row) => withFit(row, budget))
    .map(({ name, bytes, fit }) => ({
      name: shortName(name),
      detail: formatSize(bytes) + (fit ? ` · ${describeFit(fit)}` : ''),
      inUse: sameModel(name, config.settings.model ?? ''),
    }));
}
