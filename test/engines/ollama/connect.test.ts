import { json } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { loadConfig } from '../../../src/config/load.js';
import { OllamaApi } from '../../../src/engines/ollama/api.js';
import { connectOllama } from '../../../src/engines/ollama/connect.js';
import { measureCapacity } from '../../../src/engines/ollama/sizing/capacity.js';
import { findWithVision } from '../../../src/engines/ollama/sizing/loaded.js';
import { tempFolder, writeFiles } from '../../support/folders.js';
import { serve } from '../../support/loopback.js';

const GIB = 2 ** 30;
const REQUEST = { system: '', messages: [{ role: 'user', content: 'hi' }], tools: [], think: false };

/** A server with one model of 4 GiB, whose cache costs 32 KiB a token. Its heads are an array, as a hybrid's are. */
async function surroundings({
  name = 'mine:latest',
  settings = '',
  loaded,
  version = '0.33.0',
  info,
  others = [],
} = {}) {
  const seen = { shows: [], chats: [] };
  const keys = {
    block_count: 2,
    context_length: 262144,
    'attention.key_length': 1024,
    'attention.value_length': 1024,
    ...info,
  };
  const url = await serve(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : {};
    if (request.url === '/api/show') seen.shows.push(Boolean(body.verbose));
    if (request.url === '/api/chat') seen.chats.push(body.options);
    const shown = Object.entries({ ...keys, 'attention.head_count_kv': body.verbose ? [0, 8] : null });
    const answers = {
      '/api/version': { version },
      '/api/tags': { models: [name, ...others].map((name) => ({ name, size: 4 * GIB, digest: 'abc' })) },
      '/api/ps': { models: loaded ? [{ name, ...loaded }] : [] },
      '/api/show': {
        model_info: { 'general.architecture': 'x', ...Object.fromEntries(shown.map(([k, v]) => [`x.${k}`, v])) },
      },
      '/api/chat': { done: true },
    };
    response.end(JSON.stringify(answers[request.url]));
  });
  const home = tempFolder();
  const configure = (text) => writeFiles(home, { '.config/lcode/config.toml': text });
  configure(settings);

  /** One session of one reply. It runs out of memory `shrinks` times first. */
  async function session({ flags, shrinks = 0 } = {}) {
    const config = loadConfig({ cwd: home, env: { HOME: home, OLLAMA_HOST: url, LCODE_MODEL: name }, flags });
    const notices = [];
    const { signal } = new AbortController();
    const { model, close } = await connectOllama(config, (event) => notices.push(event.text), signal);
    for (let i = 0; i < shrinks; i++) model.shrink();
    for await (const _ of model.chat(REQUEST, signal));
    await close();
    return { ...seen.chats.at(-1), notices };
  }
  return { url, seen, session, configure };
}

test('with no context set, the window is the largest that fits, and the vocabulary is fetched only once', async () => {
  const { seen, session, configure } = await surroundings({ settings: 'memory_budget_gib = 8' });
  expect((await session()).num_ctx).toBe(65536);
  configure('memory_budget_gib = 6');
  expect((await session()).num_ctx).toBe(32768);
  expect(seen.shows.filter(Boolean)).toHaveLength(1);
});

test('a context that is set is taken as it is', async () => {
  const { seen, session } = await surroundings({ settings: 'memory_budget_gib = 6\ncontext = "128k"' });
  expect([(await session()).num_ctx, seen.shows]).toEqual([131072, [false]]);
});

test('a server on another machine is not sized by this one', async () => {
  const api = { url: 'http://gpu-box.invalid:11434', version: async () => '0.33.0', loaded: async () => [] };
  expect(await measureCapacity({ settings: {}, env: {} }, api)).toEqual({ version: '0.33.0' });
  const { budget } = await measureCapacity({ settings: { memory_budget_gib: 24 }, env: {} }, api);
  expect(budget).toMatchObject({ gpu: 24 * GIB, ram: 0 });
});

test("the user's sampling wins over the catalog's for the mode", async () => {
  const { session } = await surroundings({ name: 'lcode-qwen3.5-9b:latest', settings: 'temperature = 0' });
  expect(await session()).toMatchObject({ temperature: 0, top_p: 0.8, top_k: 20 });
});

test('what fitted is remembered, until the user asks for something else', async () => {
  const { session, configure } = await surroundings({ settings: 'context = "128k"\nnum_batch = 1024' });
  await session({ shrinks: 2 });
  expect(await session()).toMatchObject({
    num_ctx: 65536,
    num_batch: 512,
    notices: [expect.stringMatching(/64k.*memory/)],
  });
  expect((await session({ flags: { context: '128k' } })).num_ctx).toBe(131072);
  configure('context = "96k"\nnum_batch = 2048');
  expect(await session()).toMatchObject({ num_ctx: 98304, num_batch: 2048, notices: [] });
  configure('memory_budget_gib = 64');
  expect((await session()).num_ctx).toBe(65536);
});

describe('the warning of a spill', () => {
  const half = { size: 6 * GIB, size_vram: 3 * GIB };
  test.each([
    ['a dense model', { loaded: half }, [expect.stringMatching(/Only 50%.*smaller --context/)]],
    [
      'a size that leaves out mapped weights',
      { version: '0.40.1', loaded: { size: GIB, size_vram: GIB } },
      [expect.stringMatching(/25%/)],
    ],
    ['a mixture of experts', { loaded: half, info: { expert_count: 8 } }, []],
    ['all on the GPU', { loaded: { size: GIB, size_vram: GIB } }, []],
    ['no GPU at all', { loaded: { size: GIB, size_vram: 0 } }, []],
  ])('%s', async (_, options, notices) => {
    expect((await (await surroundings({ ...options, settings: 'context = "8k"' })).session()).notices).toEqual(notices);
  });
});

test.each([
  [['vision'], ['qwen3.5:9b', 'me/eyes:7b', undefined]],
  [[], [undefined, undefined, undefined]],
])('a text-only variant leads back to an original with the capabilities %j', async (capabilities, originals) => {
  const models = ['lcode-qwen3.5-9b:latest', 'qwen3.5:9b', 'me/eyes:7b'].map((name) => ({ name }));
  const api = new OllamaApi({
    url: await serve((_, response) => response.end(JSON.stringify({ models, capabilities }))),
  });
  const found = ['lcode-qwen3.5-9b', 'lcode-me-eyes-7b', 'qwen3.5:9b'].map((name) => findWithVision(api, name));
  expect(await Promise.all(found)).toEqual(originals);
});
