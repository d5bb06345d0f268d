import type { Config } from '../../config/load.js';
import { diagnoseModel } from '../diagnose-model.js';
import type { Engine } from '../engine.js';
import { httpEngine } from '../http/engine.js';
import { connectTuned } from '../tuning/connect.js';

const theirs = httpEngine('openai', async () => (await import('../openai/model.js')).openAiModel);
const own = () => import('./connect.js');

/** The server at `base_url`, else one that lcode runs on a GGUF file, else one that runs at a usual port. */
export const llamaCppEngine: Engine = {
  async connect(config, emit, signal) {
    if (runsOwn(config)) return connectTuned((await own()).connectOwn, config, emit, signal);
    return theirs.connect(await withAddress(config), emit, signal);
  },
  async listModels(config, signal) {
    if (!runsOwn(config)) return theirs.listModels(await withAddress(config), signal);
    return (await import('./model-file.js')).listModels(config);
  },
  diagnose: async (config) => diagnoseModel(llamaCppEngine.connect, config),
  needsSetup: () => false,
  setUp: async (...args) => (await import('./setup.js')).runSetup(...args),
  tunings: async (config) => (runsOwn(config) ? (await own()).tunings(config) : []),
  address: async (config) =>
    runsOwn(config) ? (await own()).ownAddress(config) : theirs.address(await withAddress(config)),
};

const runsOwn = ({ settings }: Config): boolean => !settings.base_url && settings.model !== undefined;

async function withAddress(config: Config): Promise<Config> {
  const base_url =
    config.settings.base_url ?? (await (await import('../http/other-servers.js')).findLlamaServer(config.env));
  return { ...config, settings: { ...config.settings, base_url } };
}
