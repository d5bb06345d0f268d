import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesPerToken, cacheBytes, hasOwnEngine } from '../../src/catalog/cache.js';
import { shapeOf } from '../../src/catalog/shape.js';
import { metadataFromConfig } from '../../src/catalog/transformers-config.js';

const header = (architecture, keys) => ({
  'general.architecture': architecture,
  ...Object.fromEntries(
    Object.entries({ context_length: 131072, ...keys }).map(([k, v]) => [`${architecture}.${k}`, v]),
  ),
});
const attention = (keys) => Object.fromEntries(Object.entries(keys).map(([key, value]) => [`attention.${key}`, value]));
const heads = (kv, size) => attention({ head_count: 16, head_count_kv: kv, key_length: size, value_length: size });
const SSM = { 'ssm.conv_kernel': 4, 'ssm.state_size': 128, 'ssm.group_count': 16, 'ssm.inner_size': 4096 };
const LATENT = { block_count: 8, 'rope.dimension_count': 64, ...heads(16, 192), ...attention({ kv_lora_rank: 512 }) };
const kib = (metadata) => bytesPerToken(shapeOf(metadata)) / 1024;

test.each([
  ['every head its own', 'llama', { block_count: 24, embedding_length: 2048, ...attention({ head_count: 32 }) }, 192],
  ['grouped queries, as 64-bit numbers', 'qwen3', { block_count: 36n, ...heads(8n, 128) }, 144],
  [
    'a sliding window that no layer uses',
    'llama',
    { block_count: 4, ...heads(8, 128), ...attention({ sliding_window: 4096 }) },
    16,
  ],
  [
    'one full layer in six',
    'gemma3',
    { block_count: 34, ...heads(4, 256), ...attention({ sliding_window: 1024 }) },
    20,
  ],
  ['alternating', 'gpt-oss', { block_count: 24, ...heads(8, 64), ...attention({ sliding_window: 128 }) }, 24],
  [
    'layer types',
    'laguna',
    { block_count: 4, ...heads(8, 128), ...attention({ sliding_window: 512, layer_types: [0, 1, 1, 1] }) },
    4,
  ],
  [
    'a pattern, wider global heads and shared layers',
    'gemma4',
    {
      block_count: 6,
      ...heads(8, 512),
      ...attention({ sliding_window: 512, sliding_window_pattern: [true, false, true, false, true, false] }),
      ...attention({ key_length_swa: 256, global_head_count_kv: 2, shared_kv_layers: 2 }),
    },
    8,
  ],
  ['a hybrid with the default interval', 'qwen35', { block_count: 32, ...heads(4, 256), ...SSM }, 32],
  ['a hybrid by layer', 'qwen35moe', { block_count: 4, ...heads([0, 2, 0, 2], 256), ...SSM }, 4],
  [
    'Mamba, attention and feed-forward',
    'nemotron_h_moe',
    { block_count: 3, feed_forward_length: [0, 0, 9], ...heads([0, 2, 2], 128), ...SSM },
    1,
  ],
  ['convolutions between attention', 'lfm2', { block_count: 3, ...heads([0, 0, 8], 64) }, 2],
  ['Mamba alone', 'mamba2', { block_count: 3, ...attention({ head_count: 0 }), ...SSM }, 0],
  ['latent attention', 'deepseek2', { ...LATENT, ...attention({ key_length_mla: 192 }) }, 17],
  ['latent attention in GLM', 'glm4moelite', LATENT, 17],
  ['a DeepSeek file from before it', 'deepseek2', LATENT, 96],
])('KiB a token: %s', (_, architecture, keys, expected) => {
  expect(kib(header(architecture, keys))).toBe(expected);
});

test("a safetensors model's configuration gives the same figures", () => {
  const common = { max_position_embeddings: 8192, hidden_size: 2048, num_attention_heads: 32 };
  expect(kib(metadataFromConfig({ ...common, model_type: 'llama', num_hidden_layers: 24 }))).toBe(192);
  const layer_types = ['linear_attention', 'sliding_attention', 'linear_attention', 'full_attention'];
  const text_config = {
    ...common,
    num_hidden_layers: 4,
    num_key_value_heads: 4,
    head_dim: 256,
    sliding_window: 128,
    layer_types,
  };
  expect(kib(metadataFromConfig({ model_type: 'qwen3_5', text_config }))).toBe(4);
  const nemotron = { model_type: 'nemotron_h', num_hidden_layers: 4, num_key_value_heads: 2, head_dim: 128 };
  expect(kib(metadataFromConfig({ ...common, ...nemotron, hybrid_override_pattern: 'ME*E' }))).toBe(1);
});

test('the engine decides how many recurrent states are kept', () => {
  const shape = shapeOf(header('mamba2', { block_count: 1, ...SSM }));
  const [old, current] = ['0.24.0', '0.30.0-rc1'].map((version) =>
    cacheBytes(shape, 4096, { ownEngine: hasOwnEngine(version) }),
  );
  expect([old, current]).toEqual([25 * 2_195_456, 2_195_456]);
});

test.each([{}, header('clip', {}), header('llama', { block_count: 2 ** 40, ...heads(8, 64) })])(
  'no shape: %#',
  (metadata) => {
    expect(shapeOf(metadata)).toBeUndefined();
  },
);

test('no header gives a size that is negative or not a number', () => {
  const names = [
    'block_count',
    'context_length',
    'embedding_length',
    'full_attention_interval',
    ...Object.keys({ ...SSM, ...LATENT }),
  ];
  const value = fc.oneof(fc.integer({ min: -2, max: 40 }), fc.array(fc.nat(4)), fc.jsonValue());
  const keys = fc.record(Object.fromEntries(names.map((name) => [name, value])));
  fc.assert(
    fc.property(
      fc.constantFrom('llama', 'qwen35', 'gemma3', 'nemotron_h', 'constructor'),
      keys,
      (architecture, drawn) => {
        const shape = shapeOf(header(architecture, drawn));
        expect(shape ? cacheBytes(shape, 8192) : 0).toBeGreaterThanOrEqual(0);
      },
    ),
    { numRuns: 200 },
  );
});
