import type { Metadata } from './shape.js';

/** Restates a safetensors model's `config.json` in GGUF's keys, as far as sizing and importing need them. */
export function metadataFromConfig(file: Metadata): Metadata {
  // A model that also sees keeps its language part one level down.
  const config: Metadata = { ...file, ...(file.text_config as Metadata | undefined) };
  const architecture = String(config.model_type)
    .replace(/_text$/, '')
    .replaceAll('_', '');
  const types = layerTypes(config);
  const kvHeads = config.num_key_value_heads ?? config.num_attention_heads;
  const keys = {
    block_count: config.num_hidden_layers,
    context_length: config.max_position_embeddings,
    embedding_length: config.hidden_size,
    expert_count: config.num_experts ?? config.num_local_experts ?? config.n_routed_experts,
    full_attention_interval: config.full_attention_interval,
    'attention.head_count': config.num_attention_heads,
    'attention.head_count_kv':
      types?.map((type) => (/^(full|sliding)_attention$|^attention$/.test(type) ? kvHeads : 0)) ?? kvHeads,
    'attention.key_length': config.head_dim,
    'attention.value_length': config.head_dim,
    'attention.key_length_mla': config.qk_nope_head_dim,
    'attention.kv_lora_rank': config.kv_lora_rank,
    'attention.sliding_window': config.sliding_window,
    'attention.sliding_window_pattern':
      types?.map((type) => type === 'sliding_attention') ?? config.sliding_window_pattern,
    'rope.dimension_count': config.qk_rope_head_dim,
  };
  const prefixed = Object.entries(keys).map(([key, value]) => [`${architecture}.${key}`, value]);
  return { 'general.architecture': architecture, ...Object.fromEntries(prefixed) };
}

function layerTypes({ layer_types, hybrid_override_pattern }: Metadata): string[] | undefined {
  if (Array.isArray(layer_types)) return layer_types;
  // Nemotron spells its layers as one letter each, with a star for attention.
  if (typeof hybrid_override_pattern !== 'string') return undefined;
  return [...hybrid_override_pattern].map((letter) => (letter === '*' ? 'attention' : 'other'));
}
