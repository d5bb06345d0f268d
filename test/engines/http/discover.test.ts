import { expect, test } from 'vitest';
import { ask, connect, events, fakeApi, fakeModel, json, STOP } from '../api-support.js';

const listing = (...data) => ({ '/v1/models': json({ data }) });
const found = async (routes, settings) => (await fakeModel([json({})], settings, routes)).model;

test('takes the only model, and assumes little of a server that tells nothing', async () => {
  const model = await found(listing({ id: 'coder' }, { id: 'text-embedding-small' }));
  expect(model).toMatchObject({
    name: 'coder',
    window: 32_768,
    can: { tools: true, vision: false },
    remoteHost: undefined,
  });
});

test('asks for a name when there are several models, or none', async () => {
  await expect(found(listing({ id: 'a' }, { id: 'b' }))).rejects.toThrow(/--model: a, b$/);
  await expect(found(listing())).rejects.toThrow(/lists no model/);
});

test('a named model needs no list', async () => {
  expect(await found({ '/v1/models': json({}, 404) }, { model: 'm', context: '64k' })).toMatchObject({
    name: 'm',
    window: 65_536,
  });
});

test("the setting lowers the server's window, and never raises it", async () => {
  const routes = listing({ id: 'm', context_length: 16_384 });
  expect((await found(routes, { context: '8k' })).window).toBe(8192);
  expect((await found(routes, { context: '64k' })).window).toBe(16_384);
});

test("reads OpenRouter's form of a listing", async () => {
  const entry = {
    id: 'm',
    context_length: 9000,
    max_tokens: null,
    supported_parameters: ['seed'],
    architecture: { input_modalities: ['image'] },
  };
  expect(await found(listing(entry))).toMatchObject({ window: 9000, can: { tools: false, vision: true } });
});

test.each([true, false])(
  "uses LM Studio's loaded window, not the advertised one (loaded already: %s)",
  async (loaded) => {
    const instances = () => (loaded || server.chats.length ? [{ id: 'fake', config: { context_length: 8192 } }] : []);
    const describe = () => ({
      key: 'fake',
      max_context_length: 131_072,
      loaded_instances: instances(),
      capabilities: { vision: true },
    });
    const server = await fakeApi([json({})], {
      '/api/v1/models': (response) => json({ models: [describe()] })(response),
    });
    expect(await connect(server.url)).toMatchObject({ window: 8192, can: { vision: true } });
    expect(server.chats).toHaveLength(loaded ? 0 : 1);
  },
);

test.each([
  [json({}), true],
  [
    json(
      {
        object: 'error',
        message: '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
      },
      400,
    ),
    false,
  ],
])('finds out whether vLLM takes tools, and sets it no reply limit (case %#)', async (answer, tools) => {
  const { model, chats } = await fakeModel(
    [answer, events(STOP)],
    {},
    listing({ id: 'm', owned_by: 'vllm', max_model_len: 4096 }),
  );
  expect(model).toMatchObject({ window: 4096, can: { tools } });
  await ask(model);
  expect(chats[1]).not.toHaveProperty('max_tokens');
});

test('waits while llama-server loads its model', async () => {
  const answers = [json({ error: { message: 'Loading model' } }, 503), json({ data: [{ id: 'm' }] })];
  expect((await found({ '/v1/models': (response) => answers.shift()(response) })).name).toBe('m');
});

test('a model that Ollama would pass on needs permission through /v1 too', async () => {
  const routes = { '/api/ps': json({ models: [] }), '/api/show': json({ remote_host: 'https://models.example' }) };
  await expect(found(routes)).rejects.toThrow(/remote model/);
  expect((await found(routes, { allow_remote_models: true })).remoteHost).toBe('https://models.example');
});
