import { bytesPerToken } from '../catalog/cache.js';
import { findModel, readCatalog, sameModel, shortName } from '../catalog/catalog.js';
import type { Budget } from '../catalog/fit.js';
import { recommend } from '../catalog/recommend.js';
import { shapeOf } from '../catalog/shape.js';
import type { Config } from '../config/load.js';
import { UserError } from '../core/errors.js';
import { formatMemory, oneLine } from '../core/text.js';
import { ollamaAddress } from '../engines/ollama/address.js';
import { OllamaApi } from '../engines/ollama/api.js';
import { holdManagedServer } from '../engines/ollama/server/start.js';
import { importedSize } from '../engines/ollama/setup/import.js';
import { type Capacity, describeHardware, measureCapacity } from '../engines/ollama/sizing/capacity.js';
import { installedRows, type ModelRow, mergeWithCatalog, withFit } from '../engines/ollama/sizing/rows.js';
import { httpClient } from '../engines/weights/http.js';
import { findWeights, isImport } from '../engines/weights/sources.js';
import { dedicatedBytes } from '../hardware/detect.js';
import { say } from '../terminal/layout.js';
import { modelTable } from './models-table.js';

interface ModelsReport {
  capacity: Capacity;
  rows: ModelRow[];
  best?: { row: ModelRow; reason: string };
}

export async function modelsCommand(config: Config, names: string[], { json = false } = {}): Promise<number> {
  const api = new OllamaApi(ollamaAddress(config));
  // The catalog is worth showing even where the server will not start.
  const release = await holdManagedServer(config).catch(() => undefined);
  const [capacity, installed] = await Promise.all([measureCapacity(config, api), installedRows(config, api)]).finally(
    release,
  );
  const { budget } = capacity;
  const all = mergeWithCatalog(installed).map((row) => withFit(row, budget));
  const rows =
    names.length > 0 ? (await Promise.all(names.map((name) => rowsNamed(name, all, config, budget)))).flat() : all;
  const advice = budget && recommend(readCatalog(), budget);
  const row = advice && all.find(({ key }) => key === advice.model.key);
  const report = { capacity, rows, best: row && { row, reason: advice.reason } };
  if (json) process.stdout.write(`${JSON.stringify(asJson(report), null, 2)}\n`);
  else print(report, api.url);
  return 0;
}

async function rowsNamed(name: string, all: ModelRow[], { env }: Config, budget?: Budget): Promise<ModelRow[]> {
  if (isImport(name)) {
    const weights = await findWeights(name, httpClient(env), env);
    const bytes = importedSize({ weights, quantize: findModel(readCatalog(), name)?.quantize });
    const shape = shapeOf(weights.metadata);
    return [withFit({ name, installed: false, bytes, sized: shape && { weights: bytes, shape } }, budget)];
  }
  const key = findModel(readCatalog(), name)?.key;
  const exact = all.filter((row) => sameModel(row.name, name) || (key && row.key === key));
  const found = exact.length > 0 ? exact : all.filter((row) => row.name.toLowerCase().includes(name.toLowerCase()));
  if (found.length > 0) return found;
  throw new UserError(
    `${oneLine(name)} is neither installed nor in the catalog. See \`lcode models\`, or name hf:owner/name or ./model.gguf.`,
  );
}

function print({ capacity: { hardware, budget, version }, rows, best }: ModelsReport, url: string): void {
  say(hardware ? describeHardware(hardware) : `the one at ${new URL(url).host}`, 'Machine  ');
  const amounts = budget && `${formatMemory(budget.gpu)} on the GPU, ${formatMemory(budget.ram)} in RAM`;
  say(amounts ?? 'unknown. Give it with `lcode config set memory_budget_gib 24`.', 'Budget   ');
  if (!version) say(`does not answer at ${url}, so no installed model is listed`, 'Ollama   ');
  process.stdout.write(`\n${modelTable(rows, best?.row, budget)}\n`);
  if (!best) return;
  const name = shortName(best.row.name);
  say(
    `\nRecommended: ${name}, ${best.reason}.\n${best.row.installed ? 'Make it the default' : 'Get it'} with \`lcode setup ${name}\`.`,
  );
}

function asJson({ capacity: { hardware, budget }, rows, best }: ModelsReport): object {
  return {
    hardware: {
      gpu_bytes: dedicatedBytes(hardware?.gpus ?? []),
      gpus: (hardware?.gpus ?? []).map(({ name, unified, totalBytes = null, freeBytes = null }) => ({
        name,
        unified,
        total_bytes: totalBytes,
        free_bytes: freeBytes,
      })),
      ram_bytes: hardware?.ram.totalBytes ?? null,
      remote: !hardware,
    },
    budget: budget ? { gpu_bytes: Math.floor(budget.gpu), ram_bytes: Math.floor(budget.ram) } : null,
    models: rows.map((row) => ({
      name: row.name,
      key: row.key ?? null,
      installed: row.installed,
      size_bytes: row.bytes,
      max_context: row.sized?.shape.maxContext ?? null,
      kv_bytes_per_token: row.sized ? bytesPerToken(row.sized.shape) : null,
      fits_context: row.largest ?? null,
      session_context: row.fit?.window ?? null,
      placement: row.fit?.placement ?? null,
      memory: row.fit
        ? { weights_bytes: row.fit.weights, cache_bytes: row.fit.cache, overhead_bytes: row.fit.overhead }
        : null,
      recommended: row === best?.row,
    })),
    recommendation: best ? { name: best.row.name, reason: best.reason } : null,
  };
}
