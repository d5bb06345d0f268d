import { GIB } from '../core/text.js';
import { type CacheOptions, cacheBytes } from './cache.js';
import type { Shape } from './shape.js';

/** The compute buffers and the server's own process. */
const OVERHEAD_BYTES = GIB;
/** The weights that a split model needs on the GPU beside its cache: the lowest share in published runs. */
const LEAST_GPU_SHARE = 0.15;
const SMALLEST_WINDOW = 4 * 1024;
const WINDOWS = Array.from({ length: 9 }, (_, doublings) => SMALLEST_WINDOW << doublings);
/** Room for a task of several files without compacting all the time. */
export const WORKING_WINDOW = 32 * 1024;
const LARGEST_USEFUL_WINDOW = 256 * 1024;
/** Off the GPU, a larger window only costs: a dense model spills further, and a CPU would take hours to fill it. */
const LARGEST_WINDOW_OF = { spilledDense: WORKING_WINDOW, cpu: 128 * 1024 };

/** The bytes that a model may take in each kind of memory, and how the server lays out its cache. */
export interface Budget {
  gpu: number;
  ram: number;
  cache?: CacheOptions;
}

export interface Sized {
  weights: number;
  shape: Shape;
  /** Where the model is known to get worse before its window ends. */
  usefulContext?: number;
}

export type Placement = 'gpu' | 'split' | 'cpu';

/** A model's memory at one window. With no placement it does not fit. */
export interface Fit {
  window: number;
  weights: number;
  cache: number;
  overhead: number;
  total: number;
  placement?: Placement;
}

export function fitAt({ weights, shape }: Sized, window: number, budget: Budget): Fit {
  const cache = cacheBytes(shape, window, budget.cache);
  const total = weights + cache + OVERHEAD_BYTES;
  const fit = { window, weights, cache, overhead: OVERHEAD_BYTES, total };
  if (total <= budget.gpu) return { ...fit, placement: 'gpu' };
  const pinned = total - weights * (1 - LEAST_GPU_SHARE);
  if (pinned <= budget.gpu && total <= budget.gpu + budget.ram) return { ...fit, placement: 'split' };
  return total <= budget.ram ? { ...fit, placement: 'cpu' } : fit;
}

/** The usual windows up to a limit that fit, largest first. */
function fitsUpTo(limit: number, model: Sized, budget: Budget): Fit[] {
  const windows = [limit, ...WINDOWS.filter((window) => window < limit).reverse()];
  const fits = windows.map((window) => fitAt(model, window, budget)).filter((fit) => fit.placement);
  // Ollama uses a GPU where it can, and then a cache that only RAM could hold fails to load.
  const withGpu = fits.filter((fit) => fit.placement !== 'cpu');
  return withGpu.some((fit) => fit.window >= Math.min(limit, WORKING_WINDOW)) ? withGpu : fits;
}

/** The largest window that fits at all, or 0. */
export function largestWindow(model: Sized, budget: Budget): number {
  return fitsUpTo(model.shape.maxContext, model, budget)[0]?.window ?? 0;
}

/** The window for a session: the largest useful one that costs no speed. If none fits, the smallest. */
export function bestFit(model: Sized, budget: Budget): Fit {
  const { maxContext, experts } = model.shape;
  const fitting = fitsUpTo(Math.min(maxContext, model.usefulContext ?? LARGEST_USEFUL_WINDOW), model, budget);
  // A dense model slows to a crawl once it spills, so it gives up more of its window to stay on the GPU.
  const worthKeeping = Math.min(maxContext, experts ? WORKING_WINDOW : WORKING_WINDOW / 2);
  const onGpu = fitting.find((fit) => fit.placement === 'gpu' && fit.window >= worthKeeping);
  const limits = {
    gpu: Infinity,
    split: experts ? Infinity : LARGEST_WINDOW_OF.spilledDense,
    cpu: LARGEST_WINDOW_OF.cpu,
  };
  const elsewhere = fitting.find(({ placement = 'cpu', window }) => window <= limits[placement]);
  return onGpu ?? elsewhere ?? fitAt(model, Math.min(maxContext, SMALLEST_WINDOW), budget);
}
