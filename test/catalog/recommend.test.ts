import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findModel, parseCatalog, variantName } from '../../src/catalog/catalog.js';
import { bestFit, largestWindow } from '../../src/catalog/fit.js';
import { recommend, substitutes } from '../../src/catalog/recommend.js';
import { GIB } from '../../src/core/text.js';
import { spareMemory } from '../../src/hardware/spare.js';

const catalog = parseCatalog(readFileSync('models.toml', 'utf8'));
const model = (name) => findModel(catalog, name);

const machine = (ramGib, ...gpus) =>
  spareMemory({ gpus, ram: { totalBytes: ramGib * GIB, availableBytes: ramGib * GIB } });
const mac = (gib, share) => machine(gib, { vendor: 'apple', unified: true, totalBytes: gib * share * GIB });
const pc = (gpuGib, ramGib) => machine(ramGib, { vendor: 'nvidia', unified: false, totalBytes: gpuGib * GIB });

test.each([
  ['a Mac with 16 GB', mac(16, 0.67), 'ornith-1.5-9b', 64, 'gpu'],
  ['a Mac with 24 GB', mac(24, 0.67), 'ornith-1.5-9b', 256, 'gpu'],
  ['a Mac with 36 GB', mac(36, 0.75), 'qwen3.8-27b', 128, 'gpu'],
  ['a Mac with 48 GB', mac(48, 0.75), 'qwen3.8-27b', 256, 'gpu'],
  ['an 8 GB GPU with 16 GB of RAM', pc(8, 16), 'gpt-oss-20b', 64, 'split'],
  ['an 8 GB GPU with 32 GB of RAM', pc(8, 32), 'ornith-1.5-35b', 80, 'split'],
  ['a 12 GB GPU with 32 GB of RAM', pc(12, 32), 'ornith-1.5-35b', 80, 'split'],
  ['a 24 GB GPU with 32 GB of RAM', pc(24, 32), 'qwen3.8-27b', 64, 'gpu'],
  ['no GPU and 32 GB', machine(32), 'ornith-1.5-35b', 80, 'cpu'],
  ['no GPU and 16 GB', machine(16), 'qwen3.5-4b', 64, 'cpu'],
  ['no GPU and 8 GB', machine(8), 'qwen3.5-2b', 32, 'cpu'],
  ['no GPU and 4 GB', machine(4), 'smollm2-360m', 8, 'cpu'],
])('%s', (_, budget, key, k, placement) => {
  const { model } = recommend(catalog, budget);
  expect({ key: model.key, ...bestFit(model, budget) }).toMatchObject({ key, window: k * 1024, placement });
});

test('with no memory to spare there is still one recommendation', () => {
  expect(recommend(catalog, { gpu: 0, ram: 0 })).toMatchObject({
    model: { key: 'smollm2-135m' },
    reason: /too little/,
  });
});

test('a dense model stays on the GPU, although a larger window fits split', () => {
  expect(largestWindow(model('qwen3.5-9b'), pc(12, 32))).toBe(262_144);
  expect(bestFit(model('qwen3.5-9b'), pc(12, 32))).toMatchObject({ window: 131_072, placement: 'gpu' });
});

test('a dense model that must spill takes no more window than it needs', () => {
  expect(bestFit(model('qwen3.8-27b'), pc(12, 32))).toMatchObject({ window: 32_768, placement: 'split' });
});

test('the cache has to fit on the GPU, however much RAM there is', () => {
  expect(largestWindow(model('nemotron-3.5-lightning'), pc(12, 128))).toBe(524_288);
});

test('what is said to fit is within the budget and the trained window', () => {
  const bytes = fc.nat(64 * 1024).map((mib) => mib * 2 ** 20);
  fc.assert(
    fc.property(fc.constantFrom(...catalog.models), bytes, bytes, (candidate, gpu, ram) => {
      const { placement, total, window } = bestFit(candidate, { gpu, ram });
      const largest = largestWindow(candidate, { gpu, ram });
      expect(Boolean(placement)).toBe(largest > 0);
      expect(largest).toBeLessThanOrEqual(candidate.shape.maxContext);
      if (placement) expect([total <= gpu + ram, window <= largest]).toEqual([true, true]);
    }),
  );
});

test('substitutes are few, smaller, and end in the last resort', () => {
  const keys = (name, budget) => substitutes(catalog, model(name), budget).map(({ key }) => key);
  expect(keys('gpt-oss:20b', machine(24))).toEqual(['qwen3.5-4b', 'smollm3-3b', 'smollm2-1.7b']);
  expect(keys('qwen3.6-35b', pc(12, 32))).toEqual(['qwen3.5-9b', 'qwen3.5-4b', 'smollm2-1.7b']);
});

test.each(['qwen3.5-9b', 'Qwen3.5:9B', 'lcode-qwen3.5-9b:latest', 'hf:unsloth/Qwen3.5-9B-GGUF'])(
  '%s is in the catalog',
  (name) => {
    expect(variantName(catalog, name)).toBe('lcode-qwen3.5-9b');
  },
);

test('every format that a model names exists', () => {
  expect(catalog.models.filter(({ gguf, format }) => gguf && !catalog.formats[format])).toEqual([]);
});
