import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { OllamaApi } from '../../../../src/engines/ollama/api.js';
import { holdServer, serverVersion } from '../../../../src/engines/ollama/server/start.js';
import { fakeOllama } from '../../../support/fake-ollama.js';
import { tempFolder } from '../../../support/folders.js';
import { freePort } from '../../../support/loopback.js';

/** Longer than the keeper takes to notice that it is not needed. */
const KEEPER_ROUND_MS = 1500;

/** Stands in for `ollama`: gives its process id as its version, and is slow to end. */
const STAND_IN = `#!${process.execPath}
const fs = require('node:fs');
const { hostname, port } = new URL(process.env.OLLAMA_HOST);
fs.writeFileSync('env.json', JSON.stringify(process.env));
require('node:http').createServer((_, response) => response.end(JSON.stringify({ version: String(process.pid) }))).listen(port, hostname);
process.on('SIGTERM', () => {
  fs.writeFileSync(process.env.HOME + '/ending', '');
  setTimeout(process.exit, 500);
});`;

async function site({ script = STAND_IN, files, env, url } = {}) {
  const home = tempFolder({ ollama: script, ...files });
  const program = join(home, 'ollama');
  chmodSync(program, 0o755);
  const api = new OllamaApi({ url: url ?? `http://127.0.0.1:${await freePort()}` });
  const where = { api, folder: join(home, 'server'), env: { HOME: home, ...env } };
  const version = () => serverVersion(api);
  return {
    ...where,
    home,
    version,
    hold: () => holdServer(where, program),
    stopped: () => expect.poll(version).toBeUndefined(),
  };
}

test('users that start at once share one server, which lasts until the last has gone', async () => {
  const { hold, version, stopped } = await site();
  const [first, second] = await Promise.all([hold(), hold()]);
  const running = await version();
  first();
  await sleep(KEEPER_ROUND_MS);
  expect([Boolean(running), await version()]).toEqual([true, running]);
  second();
  await stopped();
});

test('a user that is killed lets go', async () => {
  const { hold, folder, version, stopped } = await site();
  const other = spawn('sleep', ['60']);
  onTestFinished(() => void other.kill());
  const release = await hold();
  writeFileSync(join(folder, ['user', encodeURIComponent(hostname()), other.pid, '', 0].join('@')), '');
  release();
  await sleep(KEEPER_ROUND_MS);
  expect(await version()).toBeDefined();
  other.kill('SIGKILL');
  await once(other, 'exit');
  await stopped();
});

test('one who comes while the server is ending gets a new one', async () => {
  const { hold, home, version, stopped } = await site();
  const release = await hold();
  const old = await version();
  release();
  await expect.poll(() => existsSync(join(home, 'ending'))).toBe(true);
  const again = await hold();
  expect([undefined, old]).not.toContain(await version());
  again();
  await stopped();
});

test("somebody else's server is used, and left running", async () => {
  const { hold, folder, version } = await site({ url: (await fakeOllama()).url });
  (await hold())();
  expect([await version(), existsSync(join(folder, 'server.log'))]).toEqual(['0.33.0', false]);
});

test('the server gets no keys, and keeps an unfinished download', async () => {
  const files = { '.ollama/models/blobs/sha256-abc-partial': 'x' };
  const { hold, folder, stopped } = await site({
    files,
    env: { OPENAI_API_KEY: 'k', HF_TOKEN: 't', HTTPS_PROXY: 'p' },
  });
  (await hold())();
  const env = JSON.parse(readFileSync(join(folder, 'env.json'), 'utf8'));
  expect([env.OPENAI_API_KEY, env.HF_TOKEN, env.HTTPS_PROXY, env.OLLAMA_NOPRUNE]).toEqual([
    undefined,
    undefined,
    'p',
    '1',
  ]);
  await stopped();
});

test('a server that does not start is reported in its own words', async () => {
  const { hold } = await site({ script: '#!/bin/sh\necho "Error: no home" >&2; exit 1' });
  await expect(hold()).rejects.toThrow(/did not start at .* \(Error: no home\)\. See .*server\.log/);
});
