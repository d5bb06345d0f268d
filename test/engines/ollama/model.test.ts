import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { OllamaApi } from '../../../src/engines/ollama/api.js';
import { serverError } from '../../../src/engines/ollama/errors.js';
import { inspectModel } from '../../../src/engines/ollama/inspect.js';
import { OllamaModel } from '../../../src/engines/ollama/model.js';
import { fakeOllama, say } from '../../support/fake-ollama.js';
import { serve } from '../../support/loopback.js';
import { OLLAMA, realOllama } from '../../support/real-ollama.js';

const HELLO = { system: 'Be brief.', messages: [{ role: 'user', content: 'Hello.' }], tools: [], think: true };

async function open(url, name = 'fake', options = {}) {
  const api = new OllamaApi({ url });
  const shown = await inspectModel(api, name, { allowRemote: false });
  return new OllamaModel({
    api,
    name,
    shown,
    load: { window: 8192 },
    sampling: () => ({}),
    keepAlive: '1m',
    ...options,
  });
}

async function chat(model, request = {}, signal = new AbortController().signal) {
  const chunks = [];
  for await (const chunk of model.chat({ ...HELLO, ...request }, signal)) chunks.push(chunk);
  return chunks;
}

test("every request pins the window, no larger than the model's own, and forbids silent cuts", async () => {
  const server = await fakeOllama();
  const model = await open(server.url, 'fake', { load: { window: 2 ** 20 } });
  await chat(model);
  await chat(model, { maxTokens: 1 });
  const pinned = { truncate: false, shift: false, keep_alive: '1m', options: { num_ctx: 65536 } };
  expect([...server.requests, ...server.warmUps]).toMatchObject([pinned, pinned]);
});

test.each([
  ['temperature 0.6', 1],
  ['temperature 0.6\nrepeat_penalty 1.05', undefined],
])('copying is not penalised, unless the model says so: %j', async (parameters, sent) => {
  const server = await fakeOllama(undefined, { parameters });
  await chat(await open(server.url));
  expect(server.requests[0].options.repeat_penalty).toBe(sent);
});

test("a reminder does not start a new turn for Qwen3.5's renderer", async () => {
  const server = await fakeOllama(undefined, { model_info: { 'general.architecture': 'qwen35moe' } });
  await chat(await open(server.url), { messages: [{ role: 'user', content: 'Go on.', reminder: true }] });
  expect(server.requests[0].messages[1].content).toBe('<tool_response>\nGo on.\n</tool_response>');
});

test.each([
  ['before the first byte', () => new Promise(() => {})],
  [
    'in the stream',
    () => ({
      text: (async function* () {
        yield 'Hal';
        await new Promise(() => {});
      })(),
    }),
  ],
])('an abort closes the connection %s', async (_, reply) => {
  const server = await fakeOllama([reply]);
  const interrupt = new AbortController();
  const outcome = chat(await open(server.url), {}, interrupt.signal).catch((error) => error.name);
  await expect.poll(() => server.requests).toHaveLength(1);
  interrupt.abort();
  expect(await outcome).toBe('AbortError');
  await expect.poll(() => server.requests[0].closed).toBe(true);
});

test('a stream with no end, or with a broken connection, is a transient failure', async () => {
  const server = await fakeOllama([{ text: 'Hal', unfinished: true }]);
  await expect(chat(await open(server.url))).rejects.toMatchObject({ kind: 'transient' });
  const url = await serve((_, response) => response.write('{"message":{}}\n', () => response.destroy()));
  const model = await open(server.url, 'fake', { api: new OllamaApi({ url }) });
  await expect(chat(model)).rejects.toMatchObject({ kind: 'transient' });
});

test.each([
  ['0.24.0', 1],
  ['0.32.14', 1],
  ['0.32.15', 0],
  ['1.0.0-rc1', 0],
])('after a parse error, Ollama %s is made to unload %i times', async (version, unloads) => {
  const server = await fakeOllama([{ text: 'Writing.', error: 'XML syntax error on line 9' }, say('Done.')]);
  server.version = version;
  const model = await open(server.url);
  await expect(chat(model)).rejects.toMatchObject({ kind: 'bad-call' });
  await chat(model);
  await chat(model);
  expect(server.unloads).toBe(unloads);
});

test('shrinks the batch first, then halves the window, and reports what loaded', async () => {
  const loads = [];
  const onLoaded = (...args) => loads.push(args);
  const model = await open((await fakeOllama()).url, 'fake', { load: { window: 16384, batch: 1024 }, onLoaded });
  expect([1, 2, 3, 4].map(() => model.shrink())).toEqual([
    'a batch of 512',
    'a window of 8k',
    'a window of 4k',
    undefined,
  ]);
  await chat(model);
  await chat(model);
  expect(loads).toEqual([[{ window: 4096, batch: 512 }, true]]);
});

test.each([
  ['fake', { remote_host: 'https://models.example.com' }],
  ['fake:CLOUD', {}],
  ['fake:120b-cloud', {}],
])('the remote model %s needs the setting', async (name, shown) => {
  const api = new OllamaApi(await fakeOllama(undefined, shown));
  await expect(inspectModel(api, name, { allowRemote: false })).rejects.toThrow(/allow_remote_models/);
  expect((await inspectModel(api, name, { allowRemote: true })).remote_host).toMatch(/^https:/);
});

test.each([
  ['EOF', 500, 'bad-call'],
  [`error parsing tool call: raw='echo out of memory', err=invalid character`, 500, 'bad-call'],
  ['an error was encountered while running the model: unexpected EOF', undefined, 'transient'],
  ['server busy, please try again.', 503, 'transient'],
  ['{"error":{"message":"request (40000 tokens) exceeds the available context size"}}', 400, 'overflow'],
  ['model requires more system memory (129.0 GiB) than is available (22.1 GiB)', 500, 'out-of-memory'],
  ['llama runner process has terminated: cudaMalloc failed', 500, 'out-of-memory'],
  ['json: cannot unmarshal bool into Go struct field ChatRequest.tools.function.parameters', 400, 'bad-schema'],
  ['option "num_ctx" must be of type integer', 500, 'fatal'],
])('%s (%s) is %s', (text, status, kind) => {
  expect(serverError(text, status).kind).toBe(kind);
});

describe.skipIf(!OLLAMA)('on the real Ollama', () => {
  const tools = [
    {
      name: 'read_file',
      description: 'Read.',
      parameters: { type: 'object', properties: { path: { type: 'string' } } },
    },
  ];
  const xml = (closing) =>
    `Looking.<tool_call>\n<function=read_file>\n<parameter=path>\na.txt\n${closing}</function>\n</tool_call>`;
  let server;

  beforeAll(async () => {
    server = await realOllama();
    const family = { renderer: 'qwen3-coder', parser: 'qwen3-coder' };
    await server.create('calls', { reply: xml('</parameter>\n'), ...family });
    await server.create('mistakes', { reply: xml(''), ...family });
  });
  afterAll(() => server.stop());

  test('a call makes the round trip', async () => {
    const model = await open(server.url, 'calls');
    const first = await chat(model, { tools });
    const { call } = first.find(({ type }) => type === 'call');
    expect(call).toMatchObject({ name: 'read_file', arguments: { path: 'a.txt' } });
    const result = { role: 'tool', callId: call.id, name: call.name, content: 'x'.repeat(500) };
    const second = await chat(model, {
      tools,
      messages: [...HELLO.messages, { role: 'assistant', content: '', calls: [call] }, result],
    });
    expect(second.at(-1).usage.inputTokens).toBeGreaterThan(first.at(-1).usage.inputTokens + 500);
    expect(await model.loaded(new AbortController().signal)).toMatchObject({ window: 8192 });
  });

  test('a cut-off call ends with length', async () => {
    expect((await chat(await open(server.url, 'calls'), { tools, maxTokens: 5 })).at(-1).reason).toBe('length');
  });

  test('too long a prompt is refused, not cut', async () => {
    const messages = [{ role: 'user', content: 'x'.repeat(9000) }];
    await expect(chat(await open(server.url, 'calls'), { messages })).rejects.toMatchObject({ kind: 'overflow' });
  });

  test('parse errors in a row do not hang the model', async () => {
    const model = await open(server.url, 'mistakes');
    for (let i = 0; i < 6; i++) await expect(chat(model, { tools })).rejects.toMatchObject({ kind: 'bad-call' });
  });

  test('a missing model names the command that gets it', async () => {
    await expect(open(server.url, 'absent:1b')).rejects.toThrow('lcode setup absent:1b');
  });
});
