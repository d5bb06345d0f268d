import type { Config } from '../../config/load.js';
import { UserError } from '../../core/errors.js';
import type { Emit } from '../../core/events.js';
import type { Connection } from '../../core/model.js';
import { ollamaApi } from '../../providers/ollama/api.js';
import { inspectModel } from '../../providers/ollama/inspect.js';
import { OllamaModel } from '../../providers/ollama/model.js';

const DEFAULT_WINDOW = 32_768;

export async function connectOllama(config: Config, _emit: Emit, signal: AbortSignal): Promise<Connection> {
  const { model: name, context, num_batch, keep_alive, allow_remote_models } = config.settings;
  const { temperature, top_p, top_k, seed } = config.settings;
  if (!name) throw new UserError('No model is set. Get one with `lcode setup`, or name one with --model.');
  const api = ollamaApi(config.ollamaUrl);
  const model = new OllamaModel({
    api,
    name,
    shown: await inspectModel(api, name, { allowRemote: allow_remote_models, signal }),
    load: { window: context ?? DEFAULT_WINDOW, batch: num_batch },
    sampling: { temperature, top_p, top_k, seed },
    keepAlive: keep_alive,
  });
  return { model, close: async () => {} };
}
