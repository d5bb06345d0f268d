import { expect, onTestFinished, test } from 'vitest';
import { OllamaApi } from '../../../../src/engines/ollama/api.js';
import { createTextOnly } from '../../../../src/engines/ollama/setup/text-only.js';
import { sha256 } from '../../../support/file-server.js';
import { ggufFile } from '../../../support/gguf-file.js';
import { OLLAMA, realOllama } from '../../../support/real-ollama.js';
import { tinyModel } from '../../../support/tiny-model.js';

test.skipIf(!OLLAMA)('the variant keeps all but the projector, in the real Ollama', async () => {
  const server = await realOllama();
  onTestFinished(() => server.stop());
  const api = new OllamaApi({ url: server.url });
  const projector = ggufFile(
    { 'general.architecture': 'clip', 'general.type': 'projector' },
    { 'v.weight': { shape: [8] } },
  );
  const files = {};
  for (const [name, bytes] of Object.entries({ 'model.gguf': tinyModel(), 'mmproj.gguf': projector })) {
    files[name] = `sha256:${sha256(bytes)}`;
    await api.upload(files[name], [bytes]);
  }
  const parameters = { stop: ['<|im_end|>', 'a "b"\n\\x\u0007'], temperature: 0.6, num_predict: 2_000_000 };
  const format = { renderer: 'qwen3.5', parser: 'qwen3.5', template: '{{ .Prompt }}!', system: 'Be brief.' };
  await server.post('/api/create', { model: 'seeing', files, parameters, ...format });
  const show = (model) => server.post('/api/show', { model });
  const original = await show('seeing');

  expect(await createTextOnly(api, original, 'lcode-seeing')).toBe(true);
  const variant = await show('lcode-seeing');
  const instructions = ({ modelfile }) =>
    modelfile
      .split('\n')
      .filter((line) => !line.startsWith('#'))
      .sort();
  expect(original.capabilities).toContain('vision');
  expect(variant.capabilities).toEqual(original.capabilities.filter((capability) => capability !== 'vision'));
  expect(instructions(variant)).toEqual(instructions(original).filter((line) => !line.includes(sha256(projector))));
  expect(await createTextOnly(api, variant, 'again')).toBe(false);
});
