import type { Engine } from '../engine.js';
import { ollamaAddress } from './address.js';

export const ollamaEngine: Engine = {
  connect: async (...args) => (await import('./connect.js')).connectOllama(...args),
  listModels: async (...args) => (await import('./sizing/rows.js')).listModels(...args),
  diagnose: async (config) => (await import('./diagnose.js')).diagnose(config),
  needsSetup: ({ settings }) => !settings.model,
  setUp: async (...args) => (await import('./setup/setup.js')).runSetup(...args),
  address(config) {
    const { url, authorization } = ollamaAddress(config);
    return { url, headers: { ...(authorization && { authorization }) } };
  },
};
