import type { Engine } from '../engine.js';
import { connectTuned } from '../tuning/connect.js';
import { ollamaAddress } from './address.js';

export const ollamaEngine: Engine = {
  connect: async (...args) => connectTuned((await import('./connect.js')).connectOllama, ...args),
  tunings: async (config) => (await import('./tunings.js')).tunings(config),
  listModels: async (...args) => (await import('./sizing/rows.js')).listModels(...args),
  diagnose: async (config) => (await import('./diagnose.js')).diagnose(config),
  needsSetup: ({ settings }) => !settings.model,
  setUp: async (...args) => (await import('./setup/setup.js')).runSetup(...args),
  async address(config) {
    const { url, authorization } = ollamaAddress(config);
    return { url, headers: { ...(authorization && { authorization }) } };
  },
};
