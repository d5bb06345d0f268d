import type { Config } from '../../config/load.js';
import { UserError } from '../../core/errors.js';
import type { Tuning } from '../engine.js';
import { batchTunings, draftHeadTunings } from '../tuning/candidates.js';
import { ollamaAddress } from './address.js';
import { OllamaApi } from './api.js';
import { inspectModel } from './inspect.js';
import { holdManagedServer } from './server/start.js';

/** These are options of a request, so they leave the server as it is for others. */
export async function tunings(config: Config): Promise<Tuning[]> {
  const { model } = config.settings;
  if (!model) throw new UserError('No model is set. Get one with `lcode setup`, or name one with --model.');
  // Held until the process ends, so that the server stays up between the trials.
  await holdManagedServer(config);
  const { model_info = {} } = await inspectModel(new OllamaApi(ollamaAddress(config)), model, { allowRemote: false });
  return [...draftHeadTunings(model_info), ...(await batchTunings())];
}
