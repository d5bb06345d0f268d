import { join } from 'node:path';
import { expect, test } from 'vitest';
import { httpClient } from '../../../../src/engines/weights/http.js';
import { findWeights, isImport } from '../../../../src/engines/weights/sources.js';
import { fakeHub } from '../../../support/file-server.js';
import { tempFolder } from '../../../support/folders.js';
import { ggufFile } from '../../../support/gguf-file.js';

const GGUF = ggufFile({ 'general.architecture': 'llama', 'llama.block_count': 7 });
const LARGE = Buffer.concat([GGUF], 9_000_000);
const CONFIG = JSON.stringify({ model_type: 'llama', num_hidden_layers: 7 });
const ggufs = (...names) => Object.fromEntries(names.map((name) => [`${name}.gguf`, GGUF]));

async function onHub(files, { name = 'hf:maker/model', env, ...behaviour } = {}) {
  const hub = await fakeHub({ 'maker/model': files }, behaviour);
  return { hub, found: findWeights(name, httpClient({}), { HF_ENDPOINT: `${hub.url}/`, ...env }) };
}
const onDisk = (files, name = '') => findWeights(join(tempFolder(files), name), undefined, {});
const names = async (found) => (await found).files.map(({ name }) => name);

test('names of files are told from names in a registry', () => {
  expect(['hf:a/b', './x', '..', '/m', 'm.GGUF', 'folder/', 'C:\\m'].filter((name) => !isImport(name))).toEqual([]);
  expect(['qwen3.5:9b', 'user/model', 'hf.co/a/b:Q4_K_M', 'm:7b'].filter(isImport)).toEqual([]);
});

test('of a large file only the start is fetched, with the token', async () => {
  const { hub, found } = await onHub({ 'm.gguf': LARGE }, { env: { HF_TOKEN: 'secret' } });
  expect((await found).metadata['llama.block_count']).toBe(7);
  expect(hub.requests.slice(1)).toEqual(['GET /maker/model/resolve/main/m.gguf bytes=0-1999999']);
  expect(hub.authorization).toBe('Bearer secret');
});

test('a mirror that would send the whole file is refused', async () => {
  await expect((await onHub({ 'm.gguf': LARGE }, { ranges: false })).found).rejects.toThrow(/parts of files/);
});

test.each([
  ['four bits by default', '', ggufs('mmproj-Q4_K_M', 'm-Q8_0', 'm.q4_k_m'), ['m.q4_k_m.gguf']],
  ['the quantisation named', ':f16', ggufs('m-BF16', 'm-F16', 'm-Q4_K_M'), ['m-F16.gguf']],
  [
    'every shard',
    '',
    ggufs('q/m-Q8_0-00002-of-00002', 'q/m-Q8_0-00001-of-00002'),
    ['q/m-Q8_0-00001-of-00002.gguf', 'q/m-Q8_0-00002-of-00002.gguf'],
  ],
  [
    'no name that could leave the folder',
    '',
    ggufs('../m-Q4_K_M', '/m-Q4_K_M', 'a/../m-Q4_K_M', 'a\\m-Q4_K_M', 'm'),
    ['m.gguf'],
  ],
  [
    'safetensors with what the converter reads',
    '',
    {
      'model.safetensors': 'x',
      'config.json': CONFIG,
      'tokenizer.json': '{}',
      'onnx/model.onnx': 'x',
      'README.md': 'x',
    },
    ['model.safetensors', 'config.json', 'tokenizer.json'],
  ],
])('picks %s', async (_, suffix, files, expected) => {
  expect(await names((await onHub(files, { name: `hf:maker/model${suffix}` })).found)).toEqual(expected);
});

test.each([
  ['hf:maker/absent', /status 404\. Check the name/],
  ['hf:maker/model:Q2_K', /no GGUF file of that quantisation/],
  ['hf:../api', /should look like hf:owner\/name/],
])('%s is refused', async (name, message) => {
  await expect((await onHub(ggufs('m-Q8_0'), { name })).found).rejects.toThrow(message);
});

test('a file on disk is taken alone, and a folder as a whole', async () => {
  expect(await onDisk(ggufs('My Model', 'other-Q4_K_M'), 'My Model.gguf')).toMatchObject({
    stem: 'My Model',
    files: [{ name: 'My Model.gguf' }],
  });
  const folder = { 'model.safetensors': 'x', 'config.json': `\ufeff${CONFIG}`, 'chat_template.jinja': 'chat' };
  expect((await onDisk(folder)).metadata).toMatchObject({ 'llama.block_count': 7, 'tokenizer.chat_template': 'chat' });
});

const withCount = (offset, count) => {
  const bytes = Buffer.from(GGUF);
  bytes.writeBigUInt64LE(count, offset);
  return bytes;
};

test.each([
  ['a missing file', {}, 'm.gguf', /no file or folder/],
  ['a folder with no model', { 'notes.txt': 'x' }, '', /holds no model/],
  ['a web page', { 'm.gguf': '<html>' }, 'm.gguf', /Cannot read m.gguf as GGUF/],
  ['an empty file', { 'm.gguf': '' }, 'm.gguf', /Cannot read m.gguf as GGUF/],
  ['a header cut short', { 'm.gguf': GGUF.subarray(0, 30) }, 'm.gguf', /Cannot read m.gguf as GGUF/],
  ['a header with absurd counts', { 'm.gguf': withCount(16, 2n ** 60n) }, 'm.gguf', /Cannot read m.gguf as GGUF/],
  ['a broken configuration', { 'model.safetensors': 'x', 'config.json': '[' }, '', /config.json is not a JSON object/],
])('%s gets a clear error', async (_, files, name, message) => {
  await expect(onDisk(files, name)).rejects.toThrow(message);
});
