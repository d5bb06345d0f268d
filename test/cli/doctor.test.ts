import { expect, test } from 'vitest';
import { checkNode } from '../../src/cli/doctor.js';
import { fileServer } from '../support/file-server.js';
import { tempFolder } from '../support/folders.js';
import { freePort } from '../support/loopback.js';
import { createWorld } from '../support/world.js';

const SETTINGS = '../home/.config/lcode/config.toml';

async function doctor({ env, ...options } = {}) {
  const world = await createWorld(options);
  Object.assign(world.env, { LCODE_SERVER_PORTS: '' }, env);
  return world.lcode(['doctor']);
}

test('one line a check', async () => {
  const { code, stdout } = await doctor();
  const checks = [
    'Node',
    'ripgrep',
    'git',
    'Settings',
    'Hardware',
    'Server',
    'Model',
    'Window',
    'Placement',
    'Sandbox',
    'Checkers',
  ];
  expect([
    code,
    ...stdout
      .trim()
      .split('\n')
      .map((line) => line.split(' ')[1]),
  ]).toEqual([0, ...checks]);
  expect(stdout).toMatch(/Ollama 0\.33\.0/);
});

test.each([
  [
    'no server',
    async () => ({ env: { OLLAMA_HOST: `127.0.0.1:${await freePort()}` } }),
    /✗ Server .*ollama serve.*lcode setup/,
  ],
  ['no such model', () => ({ env: { LCODE_MODEL: 'absent' } }), /✗ Model .*lcode setup absent/],
  ['no git', () => ({ env: { PATH: tempFolder() } }), /✗ git .*Install/],
  ['broken settings', () => ({ files: { [SETTINGS]: 'model = ' } }), /✗ Settings .*config.toml, line 1/],
  [
    'a window too large',
    () => ({ files: { [SETTINGS]: 'memory_budget_gib = 1.39' } }),
    /✗ Window .*config set context 16k/,
  ],
  [
    'a sandbox that cannot start',
    () => ({ files: { [SETTINGS]: 'sandbox = true' }, env: { PATH: tempFolder() } }),
    /✗ Sandbox .*[Ii]nstall/,
  ],
])('%s fails, with the fix', async (_, options, line) => {
  const { code, stdout } = await doctor(await options());
  expect(stdout).toMatch(line);
  expect(code).toBe(1);
});

test('notices another server', async () => {
  const { url } = await fileServer({
    '/v1/models': JSON.stringify({ data: [{ id: 'm.gguf', owned_by: 'llamacpp' }] }),
  });
  const { stdout } = await doctor({ env: { LCODE_SERVER_PORTS: new URL(url).port } });
  expect(stdout).toContain(`llama.cpp is serving m.gguf at ${url}/v1`);
});

test('an old Node fails', () => {
  expect(['20.9.0', '20.12.0', '100.0.0'].map((version) => checkNode(version).level)).toEqual(['failure', 'ok', 'ok']);
});
