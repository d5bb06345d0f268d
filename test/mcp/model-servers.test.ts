// The real servers run a tiny model with a fixed reply: this tests that they take the schemas, and no more.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { deferredTools } from '../../src/mcp/deferred.js';
import { plainSchema } from '../../src/mcp/schema.js';
import { tempFolder } from '../support/folders.js';
import { freePort } from '../support/loopback.js';
import { findProgram } from '../support/programs.js';
import { OLLAMA, realOllama } from '../support/real-ollama.js';
import { tinyModel } from '../support/tiny-model.js';

const LLAMA_SERVER = findProgram('llama-server');
const SLOW = { timeout: 120_000 };
const AWKWARD = {
  type: 'object',
  properties: {
    anything: true,
    digits: { type: 'string', pattern: '[0-9]+' },
    nested: { type: 'object', properties: { text: { type: 'string', maxLength: 50_000 } } },
    maybe: { anyOf: [{ type: 'integer' }, { type: 'null' }] },
    either: { oneOf: [{ const: 'all' }, { type: 'array', items: { $ref: '#/$defs/id' } }] },
    id: { $ref: '#/$defs/id' },
    odd: { type: 'text', required: true },
  },
  $defs: { id: { type: 'integer', description: 'The row' } },
};

const request = (parameters) => ({
  model: 'tiny',
  messages: [{ role: 'user', content: 'Hi' }],
  tools: [{ name: 'notes__find', description: 'Find', parameters }, ...deferredTools([])].map((tool) => ({
    type: 'function',
    function: { name: tool.name, description: tool.description, parameters: tool.parameters },
  })),
});

test.skipIf(!OLLAMA)('Ollama refuses a schema as written, and renders it once rewritten', SLOW, async () => {
  const server = await realOllama();
  onTestFinished(() => server.stop());
  await server.create('tiny', { renderer: 'qwen3.5', parser: 'qwen3.5' });
  await expect(server.post('/api/chat', request(AWKWARD))).rejects.toThrow('answered 400');
  const { _debug_info } = await server.post('/api/chat', {
    ...request(plainSchema(AWKWARD)),
    _debug_render_only: true,
  });
  for (const words of ['The row', 'maxLength 50000', '"all"']) expect(_debug_info.rendered_template).toContain(words);
});

test.skipIf(!LLAMA_SERVER)('llama-server refuses a schema as written, and takes it once rewritten', SLOW, async () => {
  const model = join(tempFolder({ 'tiny.gguf': tinyModel() }), 'tiny.gguf');
  const port = await freePort();
  const args = ['-m', model, '--host', '127.0.0.1', '--port', port, '-c', 4096, '-np', 1, '-t', 1];
  const child = spawn(LLAMA_SERVER, [...args, '--chat-template-file', 'test/fixtures/tool-calling.jinja'], {
    stdio: 'ignore',
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const url = `http://127.0.0.1:${port}`;
  await vi.waitFor(async () => expect((await fetch(`${url}/health`)).ok).toBe(true), { timeout: 60_000 });
  const send = (schema) =>
    fetch(`${url}/v1/chat/completions`, { method: 'POST', body: JSON.stringify(request(schema)) });
  expect((await send(AWKWARD)).ok).toBe(false);
  expect((await send(plainSchema(AWKWARD))).status).toBe(200);
});
