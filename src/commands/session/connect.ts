import type { Config } from '../../config/load.js';
import type { Emit } from '../../core/events.js';
import type { Connection } from '../../core/model.js';
import { connectOllama } from './connect-ollama.js';

/** The one place that knows which provider is in use. */
export async function connect(config: Config, emit: Emit, signal: AbortSignal): Promise<Connection> {
  if (config.settings.provider === 'ollama') return connectOllama(config, emit, signal);
  const { connectApi } = await import('./connect-api.js');
  return { model: await connectApi(config, signal), close: async () => {} };
}
