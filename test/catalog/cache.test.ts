import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { cacheBytes, hasOwnEngine } from '../../src/catalog/cache.js';
import { shapeOf } from '../../src/catalog/shape.js';
import { OLLAMA, realOllama } from '../support/real-ollama.js';

/** The cache's size in a stretch of the log. Where llama.cpp reports it, Ollama's own line only repeats that. */
function loggedMib(log) {
  const sum = (pattern) => [...log.matchAll(pattern)].reduce((total, [, mib]) => total + Number(mib), 0);
  return (
    sum(/llama_(?:kv_cache|memory_recurrent): size = +([\d.]+) MiB/g) || sum(/msg="kv cache".* size="([\d.]+) MiB/g)
  );
}

function againstRealOllama(variables, options, cases) {
  let server;
  beforeAll(async () => {
    server = await realOllama(variables);
  });
  afterAll(() => server.stop());

  test.each(cases)('%s at %i tokens is within 2%', async (architecture, window) => {
    const model = architecture;
    await server.create(model, { architecture, layers: 12, headSize: 64, slidingWindow: 1024 });
    const { version } = await (await fetch(`${server.url}/api/version`)).json();
    const { model_info } = await server.post('/api/show', { model, verbose: true });
    const estimate =
      cacheBytes(shapeOf(model_info), window, { ...options, ownEngine: hasOwnEngine(version) }) / 2 ** 20;

    const from = server.log().length;
    await server.post('/api/chat', { model, messages: [], options: { num_ctx: window } });
    await expect.poll(() => Math.abs(loggedMib(server.log().slice(from)) / estimate - 1)).toBeLessThan(0.02);
    await server.post('/api/chat', { model, messages: [], keep_alive: 0 });
  });
}

describe.skipIf(!OLLAMA)("the estimate against the real Ollama's log", () => {
  const architectures = ['llama', 'qwen3', 'gemma3', 'gptoss', 'qwen35'];
  describe('by default', () => {
    againstRealOllama(
      {},
      {},
      architectures.flatMap((name) => [10_000, 32_768].map((window) => [name, window])),
    );
  });

  describe('with a quantised cache and two slots', () => {
    const variables = { OLLAMA_KV_CACHE_TYPE: 'q8_0', OLLAMA_FLASH_ATTENTION: '1', OLLAMA_NUM_PARALLEL: '2' };
    againstRealOllama(
      variables,
      { type: 'q8_0', slots: 2 },
      ['llama', 'gemma3', 'qwen35'].map((name) => [name, 16_384]),
    );
  });
});
