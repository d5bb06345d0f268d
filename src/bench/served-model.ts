import { randomUUID } from 'node:crypto';
import type { Config } from '../config/load.js';
import type { Emit } from '../core/events.js';
import type { Model } from '../core/model.js';
import { engineFor } from '../engines/index.js';
import type { BenchModel } from './contender.js';

/** About 500 tokens. */
const PROBE = 'for (const line of lines) total += line.length;\n'.repeat(40);

/** Connects as a session would, so that the benchmark runs the model with the same window and sampling. */
export async function serveModel(config: Config, emit: Emit, signal: AbortSignal) {
  const engine = engineFor(config);
  const { model, close } = await engine.connect(config, emit, signal);
  const { temperature, top_p, seed } = model.sampling;
  const served: BenchModel = {
    name: config.settings.model ?? model.name,
    servedName: model.name,
    server: await engine.address(config),
    window: model.window,
    sampling: { temperature, top_p, seed },
    measureReading: (signal) => measureReading(model, signal),
    loaded: async (signal) => model.loaded?.(signal),
  };
  return { model: served, close };
}

/** The counts of ordinary steps cannot tell this: servers include the cached part of the prompt in them. */
async function measureReading(model: Model, signal: AbortSignal): Promise<number | undefined> {
  async function read(text: string): Promise<number | undefined> {
    const messages = [{ role: 'user' as const, content: text }];
    const request = { system: randomUUID(), messages, tools: [], think: false, maxTokens: 1 };
    const start = performance.now();
    for await (const chunk of model.chat(request, signal)) {
      if (chunk.type !== 'end' || chunk.usage.inputTokens === 0) continue;
      return (1000 * chunk.usage.inputTokens) / (chunk.usage.readMs || performance.now() - start);
    }
    return undefined;
  }
  // The first request also loads the model.
  await read('Hello');
  return read(PROBE);
}
