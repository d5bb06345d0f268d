import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { fakeHub } from '../support/file-server.js';
import { tempFolder } from '../support/folders.js';
import { freePort } from '../support/loopback.js';
import { tinyModel } from '../support/tiny-model.js';
import { createWorld } from '../support/world.js';

async function withCard(options) {
  const world = await createWorld(options);
  const bin = tempFolder({ 'nvidia-smi': '#!/bin/sh\necho "NVIDIA GeForce RTX 4090, 24576, 24000"' });
  chmodSync(join(bin, 'nvidia-smi'), 0o755);
  world.env.PATH = `${bin}:${world.env.PATH}`;
  return world;
}

const listed = async (world, ...names) => JSON.parse((await world.lcode(['models', '--json', ...names])).stdout);

test('lists the catalog and what is installed, and recommends one', async () => {
  const { hardware, models } = await listed(await withCard());
  expect(hardware.gpu_bytes).toBe(24 * 2 ** 30);
  expect(models.filter((model) => model.recommended).map(({ key }) => key)).toEqual(['qwen3.8-27b']);
  expect(models.at(-1)).toMatchObject({
    name: 'fake:latest',
    installed: true,
    kv_bytes_per_token: 1024,
    fits_context: 65536,
    placement: 'gpu',
  });
});

test('the table fits 80 columns', async () => {
  const { stdout } = await (await withCard()).lcode(['models']);
  expect(Math.max(...stdout.split('\n').map((line) => stringWidth(line)))).toBeLessThanOrEqual(80);
  expect(stdout).toMatch(/✓ fake +400 MB +64k +64k +GPU/);
  expect(stdout).toMatch(/★ qwen3.8:27b.*█+▓*▒*·* +\d+\.\d\n/);
  expect(stdout).toMatch(/24\.0 GiB, 23\.4 GiB free/);
});

test('sizes a file and a repository from their headers, with no server', async () => {
  const world = await createWorld({ files: { 'm.gguf': tinyModel({ layers: 4 }) } });
  const hub = await fakeHub({ 'maker/m': { 'm-Q4_K_M.gguf': tinyModel({ architecture: 'qwen35' }) } });
  Object.assign(world.env, { HF_ENDPOINT: hub.url, OLLAMA_HOST: `127.0.0.1:${await freePort()}` });
  const { models } = await listed(world, './m.gguf', 'hf:maker/m', 'gpt-oss');
  expect(models.map((model) => model.kv_bytes_per_token)).toEqual([1024, 256, 24 * 1024]);
});

test('the settings can give the budget', async () => {
  const world = await createWorld({ files: { '../home/.config/lcode/config.toml': 'memory_budget_gib = 8' } });
  const { budget, models } = await listed(world, 'qwen3.6-35b');
  expect([budget.gpu_bytes + budget.ram_bytes, models[0].fits_context]).toEqual([8 * 2 ** 30, 0]);
});

test('an unknown name is an error', async () => {
  const run = await (await createWorld()).lcode(['models', 'nonesuch']);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('neither installed nor in the catalog') });
});
