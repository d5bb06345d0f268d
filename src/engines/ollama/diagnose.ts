import { type Budget, bestFit, fitAt, type Sized } from '../../catalog/fit.js';
import type { Config } from '../../config/load.js';
import { type Finding, failure } from '../../core/finding.js';
import type { Model } from '../../core/model.js';
import { formatMemory, formatWindow } from '../../core/text.js';
import { checkWindow, diagnoseModel } from '../diagnose-model.js';
import { ollamaAddress } from './address.js';
import { OllamaApi } from './api.js';
import { connectOllama } from './connect.js';
import { holdManagedServer } from './server/start.js';
import { describeHardware, measureCapacity } from './sizing/capacity.js';
import { findInstalled, percentOnGpu, SPILL_REMEDY } from './sizing/loaded.js';
import { PLACES } from './sizing/rows.js';
import { sizeInstalled } from './sizing/size-installed.js';

export async function* diagnose(config: Config): AsyncGenerator<Finding> {
  let started = false;
  try {
    await holdManagedServer(config, { onStart: () => (started = true) });
  } catch (error) {
    return yield failure('Server', error);
  }
  const api = new OllamaApi(ollamaAddress(config));
  const { hardware, budget, version } = await measureCapacity(config, api);
  yield {
    check: 'Hardware',
    level: hardware ? 'ok' : 'note',
    text: hardware ? describeHardware(hardware) : 'not seen, since the server is on another machine',
  };
  const remedy = 'Start it with `ollama serve`, or run `lcode setup`.';
  if (!version) return yield failure('Server', `no Ollama answers at ${api.url}. ${remedy}`);
  yield { check: 'Server', level: 'ok', text: `Ollama ${version} at ${api.url}${started ? ', started by lcode' : ''}` };
  yield* diagnoseModel(connectOllama, config, (model) => checkMemory(config, api, model, budget));
}

async function checkMemory(config: Config, api: OllamaApi, model: Model, budget?: Budget): Promise<Finding[]> {
  const installed = await findInstalled(api, model.name);
  const sized = installed && (await sizeInstalled(config, api, installed));
  if (!sized || !budget) return checkWindow(model);
  const { placement, total } = fitAt(sized, model.window, budget);
  const needs = `${formatWindow(model.window)}, which takes about ${formatMemory(total)}`;
  if (!placement) return [failure('Window', `${needs} and does not fit. ${smallerWindow(sized, budget)}`)];
  const percent = await percentOnGpu(api, model.name);
  const window: Finding = {
    check: 'Window',
    level: 'ok',
    text: `${needs} of ${formatMemory(budget.gpu + budget.ram)}`,
  };
  if (percent !== undefined) {
    const where = percent ? `${percent}% on the GPU` : 'on the CPU';
    return [window, placed(where, placementFix(percent, placement !== 'cpu', sized))];
  }
  const spills = placement === 'split' && !sized.shape.experts;
  return [window, placed(`${PLACES[placement]}, once it is loaded`, spills && SPILL_REMEDY)];
}

function smallerWindow(sized: Sized, budget: Budget): string {
  const { placement, window } = bestFit(sized, budget);
  return placement
    ? `Use \`lcode config set context ${formatWindow(window)}\`.`
    : 'Choose a smaller model from `lcode models`.';
}

function placementFix(percent: number, gpuExpected: boolean, { shape }: Sized): string | false {
  if (percent === 0)
    return gpuExpected && "Ollama is not using the GPU: update its driver, or install Ollama's own build.";
  return percent < 100 && !shape.experts && SPILL_REMEDY;
}

function placed(where: string, fix: string | false): Finding {
  return { check: 'Placement', level: fix ? 'warning' : 'ok', text: fix ? `${where}, which is slow. ${fix}` : where };
}
