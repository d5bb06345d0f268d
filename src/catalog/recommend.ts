import { formatWindow } from '../core/text.js';
import type { Catalog, CatalogModel } from './catalog.js';
import { type Budget, bestFit, WORKING_WINDOW } from './fit.js';

/** Off the GPU, speed depends on the parameters read for each token. Above this many billions it is a crawl. */
const MOST_ACTIVE_IN_RAM = 4;
const MOST_SUBSTITUTES = 2;

export interface Recommendation {
  model: CatalogModel;
  reason: string;
}

function runsWell(model: CatalogModel, budget: Budget): boolean {
  const { placement, window } = bestFit(model, budget);
  if (!placement || window < Math.min(WORKING_WINDOW, model.shape.maxContext)) return false;
  return placement === 'gpu' || (model.active_b ?? model.parameters_b) <= MOST_ACTIVE_IN_RAM;
}

/** The strongest model that runs at a useful speed with a useful window. */
export function recommend({ models }: Catalog, budget: Budget): Recommendation {
  const model = models.find((candidate) => runsWell(candidate, budget));
  if (!model) {
    const smallest = models.reduce((least, other) => (other.weights < least.weights ? other : least));
    return { model: smallest, reason: 'the smallest model, since too little memory is free for any to run well' };
  }
  const { placement, window } = bestFit(model, budget);
  const active = `${model.active_b ?? model.parameters_b}B parameters work on each token`;
  const how = {
    gpu: 'fits wholly on the GPU',
    split: `stays quick when partly in RAM (only ${active})`,
    cpu: `is light enough for a CPU (${active})`,
  }[placement ?? 'cpu'];
  return { model, reason: `the strongest model that ${how}, with a window of ${formatWindow(window)}` };
}

/** What to look for, in order, when a model cannot be had: the next smaller ones, then the last resort. */
export function substitutes({ models }: Catalog, wanted: CatalogModel, budget?: Budget): CatalogModel[] {
  const smaller = models
    .slice(models.indexOf(wanted) + 1)
    .filter((model) => model.gguf && model.weights < wanted.weights && (!budget || runsWell(model, budget)));
  const regular = smaller.filter((model) => !model.last_resort).slice(0, MOST_SUBSTITUTES);
  return [...regular, ...smaller.filter((model) => model.last_resort).slice(0, 1)];
}
