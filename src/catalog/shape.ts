/** A GGUF header's keys, or `model_info` of `/api/show`. */
export type Metadata = Record<string, unknown>;

/** What one layer remembers. `values` counts the numbers that it keeps for each token. */
export type ModelLayer =
  | { kind: 'full'; values: number }
  /** `rewind` is the longer past that Ollama's own engine keeps for some architectures. */
  | { kind: 'sliding'; values: number; window: number; rewind?: number }
  /** A state whose size does not depend on the context. */
  | { kind: 'recurrent'; bytes: number };

/** What decides a model's need for memory, apart from its weights. */
export interface Shape {
  layers: ModelLayer[];
  maxContext: number;
  /** A mixture of experts reads few of its weights for each token, so it stays quick in RAM. */
  experts: boolean;
}

const MAX_LAYERS = 1024;
/** Every nth layer sees the whole context, where the file does not say so itself. */
const FULL_LAYER_PERIOD = new Map(
  Object.entries({ gemma2: 2, gemma3: 6, gemma3n: 5, gptoss: 2, 'gpt-oss': 2, cohere2: 4, olmo3: 4 }),
);
const REWINDING = /^(gpt-?oss|gemma4)$/;
const LINEAR_HYBRID = /^(qwen35|qwen3next)/;

/** Reads the keys of one architecture. Anything but a sensible number counts as absent. */
class Keys {
  readonly architecture: string;

  constructor(private readonly metadata: Metadata) {
    this.architecture = String(metadata['general.architecture']);
  }

  raw(key: string): unknown {
    return this.metadata[`${this.architecture}.${key}`];
  }

  /** Many keys hold either one number or one for each layer. */
  number(key: string, layer = 0): number | undefined {
    const raw = this.raw(key);
    const value = Array.isArray(raw) ? raw[layer] : raw;
    const number = ['number', 'bigint', 'boolean'].includes(typeof value) ? Number(value) : -1;
    return Number.isSafeInteger(number) && number >= 0 ? number : undefined;
  }
}

/** The shape of a model, or nothing when the metadata is not that of a language model. */
export function shapeOf(metadata: Metadata): Shape | undefined {
  const keys = new Keys(metadata);
  const [blocks, maxContext] = [keys.number('block_count'), keys.number('context_length')];
  if (!blocks || blocks > MAX_LAYERS || !maxContext) return undefined;
  // The last layers of Gemma 3n and 4 use the cache of earlier ones.
  const length = blocks - (keys.number('attention.shared_kv_layers') ?? 0);
  const layers = Array.from({ length }, (_, index) => layerAt(keys, index)).filter((layer) => layer !== undefined);
  return layers.length > 0 ? { layers, maxContext, experts: usesExperts(metadata) } : undefined;
}

export function usesExperts(metadata: Metadata): boolean {
  return (new Keys(metadata).number('expert_count') ?? 0) > 1;
}

function layerAt(keys: Keys, index: number): ModelLayer | undefined {
  // Nemotron's feed-forward blocks are layers of their own, which remember nothing.
  if (keys.architecture.startsWith('nemotron_h') && keys.number('feed_forward_length', index)) return undefined;
  const heads = keys.number('attention.head_count_kv', index) ?? keys.number('attention.head_count', index);
  if (!heads || isLinear(keys, index)) return recurrentLayer(keys);
  const window = keys.number('attention.sliding_window');
  if (window && isSliding(keys, index)) {
    const rewind = REWINDING.test(keys.architecture) ? 4096 : undefined;
    return { kind: 'sliding', values: heads * valuesPerHead(keys, index, '_swa'), window, rewind };
  }
  const fullHeads = keys.number('attention.global_head_count_kv') || heads;
  return { kind: 'full', values: latentValues(keys) ?? fullHeads * valuesPerHead(keys, index) };
}

function isLinear(keys: Keys, index: number): boolean {
  const perLayer = keys.raw('attention.head_count_kv');
  if (Array.isArray(perLayer) && perLayer.includes(0)) return false;
  const period = keys.number('full_attention_interval') || (LINEAR_HYBRID.test(keys.architecture) ? 4 : 1);
  return (index + 1) % period !== 0;
}

function isSliding(keys: Keys, index: number): boolean {
  const pattern = ['attention.sliding_window_pattern', 'attention.layer_types'].find((key) =>
    Array.isArray(keys.raw(key)),
  );
  if (pattern) return Boolean(keys.number(pattern, index));
  const period = keys.number('attention.sliding_window_pattern') || FULL_LAYER_PERIOD.get(keys.architecture) || 1;
  return (index + 1) % period !== 0;
}

/** A key and a value. */
function valuesPerHead(keys: Keys, index: number, suffix = ''): number {
  const implied = (keys.number('embedding_length') ?? 0) / (keys.number('attention.head_count', index) || 1);
  const length = (name: string): number => keys.number(name + suffix) || keys.number(name) || implied;
  return length('attention.key_length') + length('attention.value_length');
}

/** Latent attention keeps one compressed head. DeepSeek files from before the `_mla` keys keep every head. */
function latentValues(keys: Keys): number | undefined {
  const rank = keys.number('attention.kv_lora_rank');
  if (!rank || !(keys.number('attention.key_length_mla') || keys.architecture === 'glm4moelite')) return undefined;
  return 2 * rank + (keys.number('rope.dimension_count') ?? 0);
}

function recurrentLayer(keys: Keys): ModelLayer | undefined {
  const ssm = (name: string): number => keys.number(`ssm.${name}`) ?? 0;
  const [inner, state] = [ssm('inner_size'), ssm('state_size')];
  const convolution = Math.max(0, ssm('conv_kernel') - 1) * (inner + 2 * ssm('group_count') * state);
  return inner
    ? { kind: 'recurrent', bytes: Float32Array.BYTES_PER_ELEMENT * (convolution + state * inner) }
    : undefined;
}
