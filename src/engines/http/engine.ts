import type { Config } from '../../config/load.js';
import type { Model } from '../../core/model.js';
import { ownSampling } from '../defaults.js';
import { diagnoseModel } from '../diagnose-model.js';
import type { Engine } from '../engine.js';
import { ollamaEngine } from '../ollama/engine.js';
import { type Api, credentials, resolveEndpoint } from './endpoint.js';
import type { ServedModel } from './served-model.js';

/** A server that somebody else runs, behind OpenAI's or Anthropic's API. */
export function httpEngine(api: Api, loadAdapter: () => Promise<(served: ServedModel) => Model>): Engine {
  const endpointOf = ({ settings, env }: Config) => resolveEndpoint(api, settings.base_url, env);
  const engine: Engine = {
    async connect(config, _emit, signal) {
      const { model: name, context, allow_remote_models: allowRemote } = config.settings;
      const wanted = { name, context, allowRemote, sampling: ownSampling(config.settings) };
      const { discover } = await import('./discover.js');
      const [served, createModel] = await Promise.all([discover(endpointOf(config), wanted, signal), loadAdapter()]);
      return { model: createModel(served), close: async () => {} };
    },
    async listModels(config, signal) {
      const names = await (await import('./listing.js')).chatModels(endpointOf(config), signal);
      return names.map((name) => ({ name, inUse: name === config.settings.model }));
    },
    diagnose: async (config) => diagnoseModel(engine.connect, config),
    needsSetup: () => false,
    // lcode cannot put a model on such a server, so setup offers one that has a model already, or else Ollama.
    setUp: ollamaEngine.setUp,
    address: async (config) => ({ url: endpointOf(config).url, headers: credentials(endpointOf(config)) }),
  };
  return engine;
}
