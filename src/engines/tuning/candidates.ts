import type { Metadata } from '../../catalog/shape.js';
import { detectHardware } from '../../hardware/detect.js';
import type { Tuning } from '../engine.js';

/** Only a GPU reads faster in larger batches. */
export async function batchTunings(): Promise<Tuning[]> {
  return (await detectHardware()).gpus.length > 0 ? [{ num_batch: 1024 }, { num_batch: 4096 }] : [];
}

export function draftHeadTunings(metadata: Metadata): Tuning[] {
  return Number(metadata[`${metadata['general.architecture']}.nextn_predict_layers`]) > 0 ? [{ draft: 'mtp' }] : [];
}
