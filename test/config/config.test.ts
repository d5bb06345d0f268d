import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.js';
import { userPaths } from '../../src/config/paths.js';
import { trustProject } from '../../src/config/trust.js';
import { ollamaAddress, ollamaUrl } from '../../src/engines/ollama/address.js';
import { tempFolder } from '../support/folders.js';

function machine({ user = '', project = '', env = {} }) {
  const root = tempFolder({ 'home/.config/lcode/config.toml': user, 'project/.lcode/config.toml': project });
  return { cwd: join(root, 'project'), env: { HOME: join(root, 'home'), ...env } };
}

test('each source beats the one before it, and is named', () => {
  const input = machine({
    user: 'num_batch = 1\nmax_steps = 1\nmodel = "user"\ncontext = "8k"',
    project: 'max_steps = 2\nmodel = "project"',
    env: { LCODE_MODEL: 'env', LCODE_CONTEXT: '16k' },
  });
  const { settings, sources } = loadConfig({ ...input, trust: true, flags: { context: '64K' } });
  expect(settings).toMatchObject({ num_batch: 1, max_steps: 2, model: 'env', context: 65536, permission_mode: 'ask' });
  expect(sources).toMatchObject({
    max_steps: join(input.cwd, '.lcode/config.toml'),
    model: 'LCODE_MODEL',
    context: 'command line',
  });
});

test("a project's settings count only once it is trusted, and cannot drop a deny rule", () => {
  const input = machine({ user: 'deny = ["read(.env)"]', project: 'permission_mode = "yolo"\ndeny = []' });
  expect(loadConfig(input).settings.permission_mode).toBe('ask');
  trustProject(userPaths(input.env), input.cwd);
  expect(loadConfig(input).settings).toMatchObject({ permission_mode: 'yolo', deny: ['read(.env)'] });
});

test('a project cannot allow remote models', () => {
  expect(() => loadConfig({ ...machine({ project: 'allow_remote_models = true' }), trust: true })).toThrow(
    /your own settings/,
  );
});

test('a file with a byte-order mark, CRLF and other letter case works like a clean one', () => {
  const { settings } = loadConfig(machine({ user: '\uFEFFModel = "m"\r\nPermission-Mode = "Auto-Edit"\r\n' }));
  expect(settings).toMatchObject({ model: 'm', permission_mode: 'auto-edit' });
});

test('a number in quotes is a number, where one is wanted', () => {
  expect(loadConfig(machine({ user: 'num_batch = "1024"\nmodel = "7"' })).settings).toMatchObject({
    num_batch: 1024,
    model: '7',
  });
});

test.each([
  ['num_batch = "lots"', /config\.toml: num_batch must be a whole number, not "lots"/],
  ['context = "32 gigs"', /context must be a number of tokens/],
  ['permission_mode = "wild"', /must be one of read-only, plan, ask, auto-edit, yolo/],
  ['deny = ["rm -rf"]', /deny must be read, write, bash/],
  ['modle = "m"', /no setting "modle"/],
  ['\nmodel = m', /config\.toml, line 2/],
  ['#'.repeat(2 ** 20 + 1), /at most 1 MiB/],
])('a bad setting gets one line that names it (%#)', (user, expected) => {
  expect(() => loadConfig(machine({ user }))).toThrow(expected);
});

test.each([
  [undefined, 'http://127.0.0.1:11434'],
  [' "box" ', 'http://box:11434'],
  ['box:99/ollama', 'http://box:99/ollama'],
  [':99', 'http://127.0.0.1:99'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  ['::1', 'http://[::1]:11434'],
  ['[::]:99', 'http://[::1]:99'],
  ['http://box', 'http://box'],
  ['box:nonsense', 'http://box:11434'],
  ['ollama.com', 'https://ollama.com'],
])('OLLAMA_HOST %j is %s', (variable, url) => {
  expect(ollamaUrl(variable)).toBe(url);
});

test.each([
  [
    { OLLAMA_HOST: 'https://ann:pass@box.test/v1/' },
    undefined,
    { url: 'https://box.test', authorization: `Basic ${btoa('ann:pass')}` },
  ],
  [
    { LCODE_API_KEY: 'own' },
    'http://box.test/ollama/api/chat',
    { url: 'http://box.test/ollama', authorization: 'Bearer own' },
  ],
  [{ OLLAMA_HOST: 'http://api', OLLAMA_API_KEY: 'k', LCODE_API_KEY: 'own' }, undefined, { url: 'http://api' }],
  [{ OLLAMA_API_KEY: 'k', LCODE_API_KEY: 'own' }, undefined, { url: 'http://127.0.0.1:11434' }],
])("Ollama's address and key from %j and %s", (env, base_url, address) => {
  expect(ollamaAddress({ env, settings: { provider: 'ollama', base_url } })).toEqual(address);
});
