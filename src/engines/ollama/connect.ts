import { findModel, readCatalog } from '../../catalog/catalog.js';
import { usesExperts } from '../../catalog/shape.js';
import type { Config } from '../../config/load.js';
import { UserError } from '../../core/errors.js';
import { type Emit, info, warning } from '../../core/events.js';
import type { Connection } from '../../core/model.js';
import { formatWindow } from '../../core/text.js';
import { samplingFor } from '../defaults.js';
import { ollamaAddress } from './address.js';
import { OllamaApi, type ShownModel } from './api.js';
import { chooseLoad, rememberFitted } from './choose-load.js';
import { inspectModel } from './inspect.js';
import { OllamaModel } from './model.js';
import { holdManagedServer, serverVersion } from './server/start.js';
import { percentOnGpu, SPILL_REMEDY } from './sizing/loaded.js';
import { repairTemplate } from './template.js';

export async function connectOllama(config: Config, emit: Emit, signal: AbortSignal): Promise<Connection> {
  const { model: name, keep_alive, allow_remote_models, think, draft } = config.settings;
  if (!name) throw new UserError('No model is set. Get one with `lcode setup`, or name one with --model.');
  const api = new OllamaApi(ollamaAddress(config));
  let started = false;
  const onStart = (): void => {
    started = true;
    emit({ type: 'activity', activity: { kind: 'starting-server' } });
  };
  const release = await holdManagedServer(config, { onStart, signal }).finally(() => {
    if (started) emit({ type: 'activity', activity: { kind: 'idle' } });
  });
  try {
    const [shown, version] = await Promise.all([
      inspectModel(api, name, { allowRemote: allow_remote_models, signal }),
      serverVersion(api),
    ]);
    await repairTemplate(api, name, shown, emit);
    const { lowered, ...load } = await chooseLoad(config, api, name, signal);
    if (lowered) {
      const smaller = `a window of ${formatWindow(load.window)}${load.batch ? ` and a batch of ${load.batch}` : ''}`;
      emit(info(`Using ${smaller}, which fitted when memory last ran out. \`lcode setup\` forgets this.`));
    }
    let spillCheck = Promise.resolve();
    const model = new OllamaModel({
      api,
      name,
      shown,
      load,
      version,
      think,
      drafts: draft === 'mtp',
      sampling: samplingFor(findModel(readCatalog(), name), config.settings),
      keepAlive: keep_alive,
      // The session's own claim keeps the new server running.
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

async function warnOfSpill(api: OllamaApi, name: string, { model_info = {} }: ShownModel, emit: Emit): Promise<void> {
  if (usesExperts(model_info)) return;
  const percent = await percentOnGpu(api, name).catch(() => undefined);
  if (!percent || percent === 100) return;
  emit(warning(`Only ${percent}% of ${name} is on the GPU; the rest runs on the CPU, which is slow. ${SPILL_REMEDY}`));
}
