import { findModel } from '../../catalog/catalog.js';
import { usesExperts } from '../../catalog/shape.js';
import type { Config } from '../../config/load.js';
import { UserError } from '../../core/errors.js';
import type { Emit } from '../../core/events.js';
import type { Connection, Sampling } from '../../core/model.js';
import type { OllamaApi, ShownModel } from '../../core/ollama.js';
import { formatWindow } from '../../core/text.js';
import { ollamaApi } from '../../providers/ollama/api.js';
import { inspectModel } from '../../providers/ollama/inspect.js';
import { OllamaModel } from '../../providers/ollama/model.js';
import { repairTemplate } from '../../provision/template.js';
import { percentOnGpu, SPILL_REMEDY } from '../models/loaded.js';
import { readCatalog } from '../models/read-catalog.js';
import { chooseLoad, rememberFitted } from './choose-load.js';
import { holdManagedServer } from './managed-server.js';

export async function connectOllama(config: Config, emit: Emit, signal: AbortSignal): Promise<Connection> {
  const { model: name, keep_alive, allow_remote_models } = config.settings;
  if (!name) throw new UserError('No model is set. Get one with `lcode setup`, or name one with --model.');
  const api = ollamaApi(config.ollama);
  let started = false;
  const onStart = (): void => {
    started = true;
    emit({ type: 'activity', activity: { kind: 'starting-server' } });
  };
  const release = await holdManagedServer(config, { onStart, signal }).finally(() => {
    if (started) emit({ type: 'activity', activity: { kind: 'idle' } });
  });
  try {
    const shown = await inspectModel(api, name, { allowRemote: allow_remote_models, signal });
    await repairTemplate(api, name, shown, emit);
    const { lowered, ...load } = await chooseLoad(config, api, name, signal);
    if (lowered) {
      const smaller = `a window of ${formatWindow(load.window)}${load.batch ? ` and a batch of ${load.batch}` : ''}`;
      emit({
        type: 'notice',
        level: 'info',
        text: `Using ${smaller}, which fitted when memory last ran out. \`lcode setup\` forgets this.`,
      });
    }
    let spillCheck = Promise.resolve();
    const model = new OllamaModel({
      api,
      name,
      shown,
      load,
      sampling: samplingFor(config, name),
      keepAlive: keep_alive,
      // The session's own lease keeps the new server running.
      restartServer: async (signal) => (await holdManagedServer(config, { onStart, signal }))(),
      onLoaded(fitted, shrunk) {
        if (shrunk) rememberFitted(config, name, fitted);
        spillCheck = warnOfSpill(api, name, shown, emit);
      },
    });
    return { model, close: () => spillCheck.then(release) };
  } catch (error) {
    release();
    throw error;
  }
}

/** The user's settings over the maker's advice. */
function samplingFor({ settings: { temperature, top_p, top_k, seed } }: Config, name: string): Sampling {
  const own = Object.entries({ temperature, top_p, top_k, seed }).filter(([, value]) => value !== undefined);
  return { ...findModel(readCatalog(), name)?.sampling, ...Object.fromEntries(own) };
}

async function warnOfSpill(api: OllamaApi, name: string, { model_info = {} }: ShownModel, emit: Emit): Promise<void> {
  if (usesExperts(model_info)) return;
  const percent = await percentOnGpu(api, name).catch(() => undefined);
  if (!percent || percent === 100) return;
  emit({
    type: 'notice',
    level: 'warning',
    text: `Only ${percent}% of ${name} is on the GPU; the rest runs on the CPU, which is slow. ${SPILL_REMEDY}`,
  });
}
