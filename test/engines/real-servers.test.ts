// The real servers run a tiny model with a fixed reply: this tests the wire, and says nothing about any model.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { tempFolder } from '../support/folders.js';
import { freePort } from '../support/loopback.js';
import { findProgram } from '../support/programs.js';
import { OLLAMA, realOllama } from '../support/real-ollama.js';
import { tinyModel } from '../support/tiny-model.js';
import { createWorld } from '../support/world.js';
import { answered, ask, connect, READ_FILE } from './api-support.js';

const LLAMA_SERVER = findProgram('llama-server');
const PROVIDERS = ['openai', 'anthropic'];
const CALL = '<tool_call>\n{"name": "read_file", "arguments": {"path": "a.txt"}}\n</tool_call>';
const WITH_TOOLS = ['--chat-template-file', 'test/fixtures/tool-calling.jinja'];
const SLOW = { timeout: 120_000 };

/** A prompt costs the tiny model a token a byte, so the count shows that the result reached it. */
async function roundTrip(model) {
  const first = await ask(model);
  expect(first.calls).toEqual([{ id: expect.any(String), name: 'read_file', arguments: { path: 'a.txt' } }]);
  const short = await ask(model, { messages: answered(first, 'x') });
  const long = await ask(model, { messages: answered(first, 'x'.repeat(101)) });
  expect(long.end.usage.inputTokens - short.end.usage.inputTokens).toBe(100);
  return first;
}

async function llamaServer(window, ...flags) {
  const file = join(tempFolder(), 'tiny.gguf');
  writeFileSync(file, tinyModel({ reply: CALL }));
  const port = await freePort();
  const args = ['-m', file, '--port', port, '-c', window, '-np', 1, '-t', 1, ...flags].map(String);
  const child = spawn(LLAMA_SERVER, args, { stdio: 'ignore' });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  const url = `http://127.0.0.1:${port}`;
  await vi.waitFor(() => fetch(`${url}/health`), { timeout: 60_000 });
  return url;
}

describe.skipIf(!LLAMA_SERVER)('llama-server', SLOW, () => {
  test.each(PROVIDERS)('%s: discovery, a tool round trip, and its errors', async (provider) => {
    const url = await llamaServer(2048, ...WITH_TOOLS, '--api-key', 'test-key');
    const model = await connect(url, { provider, env: { LCODE_API_KEY: 'test-key' } });
    expect(model).toMatchObject({ name: 'tiny.gguf', window: 2048, can: { tools: true, vision: false } });
    await roundTrip(model);
    expect((await ask(model, { maxTokens: 2 })).end.reason).toBe('length');

    const tooLong = [{ role: 'user', content: 'x'.repeat(3000) }];
    await expect(ask(model, { messages: tooLong })).rejects.toMatchObject({ kind: 'overflow' });
    const parameters = { type: 'object', properties: { path: { type: 'no-such-type' } } };
    await expect(ask(model, { tools: [{ ...READ_FILE, parameters }] })).rejects.toMatchObject({ kind: 'bad-schema' });
    await expect(connect(url, { provider }).then(ask)).rejects.toThrow('Set a key in LCODE_API_KEY');
  });

  test.each(PROVIDERS)("%s: lcode's own tools make a grammar, and the call runs", async (provider) => {
    const url = await llamaServer(16_384, ...WITH_TOOLS);
    const world = await createWorld({ files: { 'a.txt': 'From the file.\n' } });
    const flags = ['--provider', provider, '--base-url', url, '--max-steps', '2', '--output', 'stream-json'];
    const { code, stdout } = await world.lcode(['-p', 'Read a.txt.', ...flags]);
    expect(stdout).toContain('From the file.');
    // The model never stops calling, so the step limit shows that the server took the result.
    expect(code).toBe(3);
  });

  test('a template with no tools is reported', async () => {
    expect((await connect(await llamaServer(2048, '--chat-template', 'chatml'))).can.tools).toBe(false);
  });
});

describe.skipIf(!OLLAMA)("Ollama's /v1", SLOW, () => {
  let server;
  beforeAll(async () => {
    server = await realOllama({ OLLAMA_CONTEXT_LENGTH: '6144' });
    const reply =
      'Hm.</think><tool_call>\n<function=read_file>\n<parameter=path>\na.txt\n</parameter>\n</function>\n</tool_call>';
    await server.create('tiny', { reply, renderer: 'qwen3.5', parser: 'qwen3.5' });
    await server.create('plain', { template: '{{ .Prompt }}' });
  }, SLOW.timeout);
  afterAll(() => server?.stop());

  test.each(PROVIDERS)('%s: the window that /v1 really uses, and a tool round trip', async (provider) => {
    await server.post('/api/generate', { model: 'tiny', options: { num_ctx: 16_384 } });
    const model = await connect(server.url, { provider, model: 'tiny' });
    expect(model).toMatchObject({ window: 6144, can: { tools: true, thinking: true } });
    expect((await roundTrip(model)).thinking).toBe('Hm.');
    expect((await ask(model, { think: false })).thinking).toBe('');
  });

  test.each(PROVIDERS)('%s: a model with no tools and no thinking still answers', async (provider) => {
    const model = await connect(server.url, { provider, model: 'plain' });
    expect(model.can).toMatchObject({ tools: false, thinking: false, vision: false });
    expect((await ask(model, { tools: [] })).content).toBe('Hello.');
  });
});
