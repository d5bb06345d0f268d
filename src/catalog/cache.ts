import type { ModelLayer, Shape } from './shape.js';

const BYTES_PER_VALUE = { f16: 2, q8_0: 34 / 32, q4_0: 18 / 32 };
const CELL_BLOCK = 256;
/** The live state, and the checkpoints from which Ollama's own engine restarts a recurrent layer. */
const OLLAMA_STATE_COPIES = 25;

/** What the server adds to a model's shape. */
export interface CacheOptions {
  type?: keyof typeof BYTES_PER_VALUE;
  batch?: number;
  /** The conversations that it holds at once. */
  slots?: number;
  /** Ollama before 0.30 has an engine of its own; since then it runs llama.cpp's server. */
  ownEngine?: boolean;
}

export function hasOwnEngine(version: string): boolean {
  const [major, minor = 0] = version.split('.').map((part) => Number.parseInt(part, 10));
  return major === 0 && minor < 30;
}

/** What one more token of a long context costs, at f16. */
export function bytesPerToken({ layers }: Shape): number {
  return layers.reduce((sum, layer) => sum + (layer.kind === 'full' ? layer.values * BYTES_PER_VALUE.f16 : 0), 0);
}

/** The KV cache that a server allocates for a window. */
export function cacheBytes({ layers }: Shape, window: number, options: CacheOptions = {}): number {
  const { type = 'f16', batch = 512, ownEngine } = options;
  // Ollama runs a hybrid in one slot, whatever it is told.
  const slots = layers.some((layer) => layer.kind === 'recurrent') ? 1 : (options.slots ?? 1);
  // With several slots, a sliding layer has room for the token that ends each reply.
  const stopToken = slots > 1 ? 1 : 0;
  const bytesOf = (layer: ModelLayer): number => {
    if (layer.kind === 'recurrent') return layer.bytes * (ownEngine ? OLLAMA_STATE_COPIES : 1);
    const kept = layer.kind === 'full' ? window : Math.max(layer.window + stopToken, (ownEngine && layer.rewind) || 0);
    const cells = kept >= window ? slots * window : slots * kept + batch;
    return Math.ceil(cells / CELL_BLOCK) * CELL_BLOCK * layer.values * BYTES_PER_VALUE[type];
  };
  return layers.reduce((sum, layer) => sum + bytesOf(layer), 0);
}
