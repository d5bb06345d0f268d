import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { call } from '../support/fake-ollama.js';
import { fakeHub, fileServer } from '../support/file-server.js';
import { tempFolder } from '../support/folders.js';
import { freePort, serve } from '../support/loopback.js';
import { OLLAMA } from '../support/real-ollama.js';
import { launch } from '../support/repl.js';
import { tinyModel } from '../support/tiny-model.js';
import { createWorld } from '../support/world.js';

const SETTINGS = '../home/.config/lcode/config.toml';
const READ = call('read_file', { path: 'notes.txt' });
const UNKNOWN_KIND = { 'config.json': '{"architectures": ["NewForCausalLM"]}', 'model.safetensors': 'weights' };
const manifest = (size) => JSON.stringify({ layers: [{ digest: `sha256:${'a'.repeat(64)}`, size }] });

/** A world with no model set, in which the registry and Hugging Face are on loopback and have only what is given. */
async function newcomer({ registry = {}, repositories = {}, ...options } = {}) {
  const world = await createWorld({ replies: [READ], ...options });
  const hub = await fakeHub(repositories);
  const elsewhere = { HF_ENDPOINT: hub.url, LCODE_OLLAMA_REGISTRY: (await fileServer(registry)).url };
  Object.assign(world.env, elsewhere, { LCODE_MODEL: '', LCODE_CONTEXT: '', LCODE_SERVER_PORTS: '' });
  const lcode = async (...args) => {
    const run = await world.lcode(...args);
    return { ...run, said: `${run.stdout} ${run.stderr}`.replace(/\s+/g, ' ') };
  };
  return { ...world, hub, lcode };
}

/** Puts a server before the scripted one that answers pulls with this line, and lists the models pulled. */
async function withPulls(world, line) {
  const pulls = [];
  world.env.OLLAMA_HOST = await serve(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : undefined;
    if (request.url === '/api/pull') return pulls.push(body.name) && response.end(JSON.stringify(line));
    const answer = await fetch(world.server.url + request.url, { method: request.method, body: JSON.stringify(body) });
    response.writeHead(answer.status).end(await answer.text());
  });
  return pulls;
}

describe('with a running server', () => {
  const registry = { '/v2/library/fake/manifests/7b': manifest(4_200_000) };

  test('an installed model is checked and saved, with no question', async () => {
    const world = await newcomer({
      files: { [SETTINGS]: '# mine\nprovider = "openai"\nbase_url = "http://127.0.0.1:1/v1"\n' },
    });
    expect((await world.lcode(['setup', 'fake'])).code).toBe(0);
    expect(world.read(SETTINGS)).toBe('# mine\nmodel = "fake"\n');
    expect(world.server.requests[0].tools).toHaveLength(1);
  });

  test('a model that makes no call does not become the default', async () => {
    const world = await newcomer({ replies: [{ text: 'I cannot.' }] });
    expect(await world.lcode(['setup', 'fake'])).toMatchObject({
      code: 1,
      said: expect.stringContaining('made no tool call'),
    });
    expect(world.exists(SETTINGS)).toBe(false);
  });

  test('the check steps down when memory runs out, and sessions remember', async () => {
    const tight = ({ options }) => (options.num_ctx > 16384 ? { status: 500, error: 'cudaMalloc failed' } : READ);
    const world = await newcomer({ replies: [tight] });
    expect((await world.lcode(['setup', 'fake'])).code).toBe(0);
    world.server.play([{ text: 'Hello.' }]);
    await world.lcode(['-p', 'hi']);
    expect(world.server.requests[0].options.num_ctx).toBe(16384);
  });

  test.each([
    ['y\n', 0, ['fake:7b']],
    ['what?\r\nNo\r\n', 1, []],
    ['', 2, []],
  ])('says what it will download, and the answer is %j', async (input, code, pulled) => {
    const world = await newcomer({ registry });
    const pulls = await withPulls(world, { status: 'success' });
    const run = await world.lcode(['setup', 'fake:7b'], { input });
    expect(run.said).toMatch(/Download fake:7b \(4 MB\).*\.ollama\/models.* Go on\?/);
    expect([run.code, pulls, world.exists(SETTINGS)]).toEqual([code, pulled, code === 0]);
  });

  test.each([
    ['a model that this Ollama is too old for', '0.24.0', 'qwen3.8-27b', /needs Ollama 0\.32\.13 or newer/],
    ['safetensors that it cannot convert', '0.40.1', 'hf:a/b', /cannot convert hf:a\/b.*GGUF/],
  ])('%s is refused before any download', async (_, version, name, message) => {
    const world = await newcomer({ repositories: { 'a/b': UNKNOWN_KIND } });
    world.server.version = version;
    expect(await world.lcode(['setup', '--yes', name])).toMatchObject({
      code: 1,
      said: expect.stringMatching(message),
    });
  });

  test('too little disk space stops it before the download', async () => {
    const world = await newcomer({ registry: { '/v2/library/fake/manifests/7b': manifest(1e15) } });
    const pulls = await withPulls(world, { status: 'success' });
    expect((await world.lcode(['setup', 'fake:7b', '--yes'])).said).toMatch(/needs 1000000.0 GB on the disk/);
    expect(pulls).toEqual([]);
  });

  test('the server may reach a registry that lcode cannot', async () => {
    const world = await newcomer();
    await withPulls(world, { status: 'success' });
    expect((await world.lcode(['setup', 'fake:7b', '--yes'])).code).toBe(0);
  });

  test('where lcode reaches the registry and the server does not, the other route is confirmed too', async () => {
    const repositories = { 'unsloth/Qwen3.5-4B-GGUF': { 'm-Q4_K_M.gguf': tinyModel() } };
    const world = await newcomer({ registry: { '/v2/library/qwen3.5/manifests/4b': manifest(1) }, repositories });
    await withPulls(world, { error: 'pull model manifest: no such host' });
    const run = await world.lcode(['setup', 'qwen3.5-4b'], { input: 'y\nn\n' });
    expect(run.said).toMatch(/Go on\?.*no such host.*Download hf:unsloth\/Qwen3.5-4B-GGUF.*Go on\?.*Stopped/);
  });

  test.each([
    ['nonesuch', /registry does not give nonesuch.*Check the name/],
    ['big:120b-cloud', /ollama\.com, which would receive your code/],
  ])('%s is refused', async (name, message) => {
    const world = await newcomer();
    await withPulls(world, { error: 'pull model manifest: file does not exist' });
    expect(await world.lcode(['setup', name, '--yes'])).toMatchObject({
      code: 1,
      said: expect.stringMatching(message),
    });
  });

  test.each([
    ['`lcode setup`', ['setup', 'fake:7b'], false],
    ['a first `lcode`', [], true],
  ])('on a terminal, %s goes on into a session that takes keys', async (_, args, other) => {
    const world = await newcomer({ registry });
    await withPulls(world, { status: 'success' });
    const { url } = await fileServer({ '/v1/models': JSON.stringify({ data: [{ id: 'coder' }] }) });
    if (other) world.env.LCODE_SERVER_PORTS = new URL(url).port;
    const repl = launch(world, { args });
    await repl.until(other ? 'in place of Ollama?' : 'Go on?');
    await repl.send('y', ' · ask · ');
    await repl.send('/help', 'Quit');
    expect(repl.text).toContain('is ready');
  });

  test('offers LM Studio', async () => {
    const data = ['text-embedding-nomic', 'coder'].map((id) => ({ id, owned_by: 'organization_owner' }));
    const { url } = await fileServer({ '/v1/models': JSON.stringify({ data }) });
    const world = await newcomer();
    world.env.LCODE_SERVER_PORTS = `${await freePort()},${new URL(url).port}`;
    expect((await world.lcode(['setup'], { input: 'y\n' })).said).toContain('LM Studio is serving coder');
    expect(world.read(SETTINGS)).toBe(`provider = "openai"\nbase_url = "${url}/v1"\nmodel = "coder"\n`);
  });
});

describe.skipIf(!OLLAMA)('with the real Ollama', () => {
  const answers = (world) =>
    fetch(`${world.env.OLLAMA_HOST}/api/version`).then(
      () => true,
      () => false,
    );

  async function withNoServer(options) {
    const world = await newcomer(options);
    world.env.OLLAMA_HOST = `http://127.0.0.1:${await freePort()}`;
    onTestFinished(() => expect.poll(() => answers(world)).toBe(false));
    return world;
  }

  test('from a bare machine to a smaller model from Hugging Face, on one yes', async () => {
    const reply = '<tool_call>[{"name": "read_file", "arguments": {"path": "notes.txt"}}]</tool_call>';
    const world = await withNoServer({
      files: { [SETTINGS]: 'memory_budget_gib = 15.5\n' },
      repositories: { 'HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF': { 'm.gguf': tinyModel({ reply }) } },
    });
    const bin = tempFolder({
      micromamba: `#!/bin/sh\n/bin/mkdir -p "$4/bin" && /bin/ln -s "${OLLAMA}" "$4/bin/ollama"`,
    });
    chmodSync(join(bin, 'micromamba'), 0o755);
    world.env.PATH = bin;

    const run = await world.lcode(['setup'], { input: '\n' });
    expect(run.said).toMatch(/smaller smollm2-1.7b.*Install Ollama with micromamba.*can call a tool, but.*is ready/);
    expect([run.code, run.said.match(/Go on\?/g).length]).toEqual([0, 1]);
    expect(world.read(SETTINGS)).toContain('model = "lcode-smollm2-1.7b"');
    expect(world.hub.requests.filter((line) => line.includes('/api/models/')).length).toBeLessThanOrEqual(4);
    expect(readdirSync(join(world.home, '.cache/lcode/downloads'))).toEqual([]);

    await expect.poll(() => answers(world)).toBe(false);
    expect((await world.lcode(['doctor'])).said).toMatch(/started by lcode ✓ Model lcode-smollm2-1.7b/);
  });

  test('safetensors of an architecture that it does not know are refused before they are downloaded', async () => {
    const world = await withNoServer({ repositories: { 'a/b': UNKNOWN_KIND } });
    expect((await world.lcode(['setup', '--yes', 'hf:a/b'])).said).toMatch(/cannot convert.*unsupported architecture/);
    expect(world.hub.requests.join()).not.toContain('model.safetensors');
  });

  test('a GGUF file is imported, twice over, and given a template that can call tools', async () => {
    const reply = '<tool_call>{"name": "read_file", "arguments": {"path": "notes.txt"}}</tool_call>';
    const world = await withNoServer({
      files: { 'My Model.GGUF': tinyModel({ reply, chatTemplate: '<|im_start|>' }) },
    });
    expect((await world.lcode(['setup', 'My Model.GGUF', '--yes'])).said).toContain('lcode-my-model is ready');
    expect((await world.lcode(['setup', 'My Model.GGUF', '--yes'])).said).toMatch(/It replaces.*is ready/);
    expect(existsSync(join(world.project, 'My Model.GGUF'))).toBe(true);
  });
});
