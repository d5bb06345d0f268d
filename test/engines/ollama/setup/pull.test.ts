import { expect, test } from 'vitest';
import { OllamaApi } from '../../../../src/engines/ollama/api.js';
import { checkModelName, pull, RegistryError, registryLayers } from '../../../../src/engines/ollama/setup/pull.js';
import { httpClient } from '../../../../src/engines/weights/http.js';
import { fileServer } from '../../../support/file-server.js';

async function pulled(lines) {
  const { url } = await fileServer({ '/api/pull': lines.map((line) => `${JSON.stringify(line)}\n`).join('') });
  const seen = [];
  await pull(new OllamaApi({ url }), 'm', (_, done, total) => seen.push([done, total]));
  return seen;
}

const LAYER = { digest: 'a', total: 100, completed: 40 };

test('progress is the sum over layers', async () => {
  const lines = [{ digest: 'a', total: 100 }, LAYER, { digest: 'b', total: 10, completed: 10 }, { status: 'success' }];
  expect(await pulled(lines)).toEqual([
    [0, 100],
    [40, 100],
    [50, 110],
  ]);
});

test('a failure before any layer is the registry’s', async () => {
  await expect(pulled([{ error: 'pull model manifest: file does not exist' }])).rejects.toThrow(RegistryError);
});

test.each([
  [[LAYER], /stopped.*again to resume/],
  [[LAYER, { error: 'max retries exceeded' }], /max retries exceeded.*again to resume/],
  [[{ error: 'pull model manifest: 412: requires a newer version of Ollama' }], /needs a newer Ollama/],
])('other failures name their remedy: %#', async (lines, message) => {
  await expect(pulled(lines)).rejects.toThrow(message);
});

test('the registry gives the size, and a page that is no manifest is not believed', async () => {
  const layers = [{ digest: `sha256:${'a'.repeat(64)}`, size: 5 }];
  const { url } = await fileServer({
    '/v2/library/m/manifests/latest': JSON.stringify({ layers }),
    '/v2/me/m/manifests/7b': '<html>',
  });
  const ask = (name) => registryLayers(httpClient({}), name, { LCODE_OLLAMA_REGISTRY: url });
  expect(await ask('m')).toEqual(layers);
  await expect(ask('me/m:7b')).rejects.toThrow(/does not answer as a registry/);
});

test.each(['two words', 'a/../b', 'm?x=1', ''])('%j is no model name', (name) => {
  expect(() => checkModelName(name)).toThrow(/neither a model's name nor a file/);
});
