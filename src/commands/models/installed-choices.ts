import { formatSize } from '../../catalog/bytes.js';
import { shortName } from '../../catalog/catalog.js';
import type { Config } from '../../config/load.js';
import { ollamaApi } from '../../providers/ollama/api.js';
import { measureCapacity } from './capacity.js';
import { describeFit, installedRows, withFit } from './rows.js';

/** The installed models, each with a line such as "6.6 GB · 128k · GPU". */
export async function installedChoices(
  config: Config,
  signal?: AbortSignal,
): Promise<{ name: string; detail: string; fitsContext?: number }[]> {
  const api = ollamaApi(config.ollama);
  const [rows, { budget }] = await Promise.all([installedRows(config, api, signal), measureCapacity(config, api)]);
  return rows
    .map((row) => withFit(row, budget))
    .map(({ name, bytes, fit, largest }) => ({
      name: shortName(name),
      detail: formatSize(bytes) + (fit ? ` · ${describeFit(fit)}` : ''),
      fitsContext: largest,
    }));
}
