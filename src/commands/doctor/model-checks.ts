import { formatMemory } from '../../catalog/bytes.js';
import { type Budget, bestFit, fitAt, type Sized } from '../../catalog/fit.js';
import type { Config } from '../../config/load.js';
import type { Model } from '../../core/model.js';
import type { OllamaApi } from '../../core/ollama.js';
import { formatWindow } from '../../core/text.js';
import { ollamaApi } from '../../providers/ollama/api.js';
import { describeHardware, measureCapacity } from '../models/capacity.js';
import { findInstalled, percentOnGpu, SPILL_REMEDY } from '../models/loaded.js';
import { PLACES } from '../models/rows.js';
import { sizeInstalled } from '../models/size-installed.js';
import { connect } from '../session/connect.js';
import { holdManagedServer } from '../session/managed-server.js';
import { type Finding, failure } from './finding.js';

const CONNECT_TIMEOUT_MS = 30_000;

/** The server, and the model as a session would take it. Nothing is loaded. */
export async function* checkModel(config: Config): AsyncGenerator<Finding> {
  if (config.settings.provider !== 'ollama') return yield* withModel(config, checkWindowAlone);
  const api = ollamaApi(config.ollama);
  let started = false;
  try {
    await holdManagedServer(config, { onStart: () => (started = true) });
  } catch (error) {
    return yield failure('Server', error);
  }
  const { hardware, budget, version } = await measureCapacity(config, api);
  yield {
    check: 'Hardware',
    level: hardware ? 'ok' : 'note',
    text: hardware ? describeHardware(hardware) : 'not seen, since the server is on another machine',
  };
  if (!version)
    return yield failure(
      'Server',
      `no Ollama answers at ${api.url}. Start it with \`ollama serve\`, or run \`lcode setup\`.`,
    );
  yield { check: 'Server', level: 'ok', text: `Ollama ${version} at ${api.url}${started ? ', started by lcode' : ''}` };
  yield* withModel(config, (model) => checkMemory(config, api, model, budget));
}

async function* withModel(config: Config, more: (model: Model) => Promise<Finding[]>): AsyncGenerator<Finding> {
  try {
    const { model, close } = await connect(config, () => {}, AbortSignal.timeout(CONNECT_TIMEOUT_MS));
    const { name, can, remoteHost } = model;
    const abilities = (['tools', 'thinking', 'vision'] as const).filter((ability) => can[ability]);
    yield can.tools
      ? {
          check: 'Model',
          level: 'ok',
          text: `${name} (${abilities.join(', ')})${remoteHost ? `, at ${remoteHost}` : ''}`,
        }
      : {
          check: 'Model',
          level: 'warning',
          text: `${name} has no tool calls of its own. Choose a better one from \`lcode models\`.`,
        };
    yield* await more(model).finally(close);
  } catch (error) {
    yield failure('Model', error);
  }
}

async function checkWindowAlone({ window }: Model): Promise<Finding[]> {
  return [{ check: 'Window', level: 'ok', text: formatWindow(window) }];
}

async function checkMemory(config: Config, api: OllamaApi, model: Model, budget?: Budget): Promise<Finding[]> {
  const installed = await findInstalled(api, model.name);
  const sized = installed && (await sizeInstalled(config, api, installed));
  if (!sized || !budget) return checkWindowAlone(model);
  const { placement, total } = fitAt(sized, model.window, budget);
  const needs = `${formatWindow(model.window)}, which takes about ${formatMemory(total)}`;
  if (!placement) return [failure('Window', `${needs} and does not fit. ${smallerWindow(sized, budget)}`)];
  const percent = await percentOnGpu(api, model.name);
  const expected = { check: 'Placement', level: 'ok', text: `${PLACES[placement]}, once it is loaded` } as const;
  return [
    { check: 'Window', level: 'ok', text: `${needs} of ${formatMemory(budget.gpu + budget.ram)}` },
    percent === undefined
      ? judged(expected, placement === 'split' && !sized.shape.experts && SPILL_REMEDY)
      : judged(
          { ...expected, text: percent ? `${percent}% on the GPU` : 'on the CPU' },
          placementFix(percent, placement !== 'cpu', sized),
        ),
  ];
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

function judged(finding: Finding, fix: string | false): Finding {
  return fix ? { ...finding, level: 'warning', text: `${finding.text}, which is slow. ${fix}` } : finding;
}
