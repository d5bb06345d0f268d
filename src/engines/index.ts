import type { Config } from '../config/load.js';
import type { Settings } from '../config/settings.js';
import type { Engine } from './engine.js';
import { httpEngine } from './http/engine.js';
import { llamaCppEngine } from './llama-cpp/engine.js';
import { ollamaEngine } from './ollama/engine.js';

// An engine loads its parts when they are used, so one that is not chosen costs the start nothing.
const ENGINES: Record<Settings['provider'], Engine> = {
  ollama: ollamaEngine,
  'llama.cpp': llamaCppEngine,
  openai: httpEngine('openai', async () => (await import('./openai/model.js')).openAiModel),
  anthropic: httpEngine('anthropic', async () => (await import('./anthropic/model.js')).anthropicModel),
};

export const engineFor = ({ settings }: Config): Engine => ENGINES[settings.provider];
