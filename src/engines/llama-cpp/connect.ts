import type { Config } from '../../config/load.js';
import { type Emit, IDLE } from '../../core/events.js';
import type { Connection, Model } from '../../core/model.js';
import { samplingFor } from '../defaults.js';
import type { Tuning } from '../engine.js';
import { discover } from '../http/discover.js';
import { credentials } from '../http/endpoint.js';
import { hold } from '../managed/server.js';
import { openAiModel } from '../openai/model.js';
import { batchTunings, draftHeadTunings } from '../tuning/candidates.js';
import { readTuning, withTuning } from '../tuning/stored.js';
import { findModelFile, knownModel } from './model-file.js';
import { SavedCache } from './saved-cache.js';
import { ownServer, readMetadata } from './server.js';

/** Runs a llama-server on the configured model, or joins the one that another lcode runs. */
export async function connectOwn(config: Config, emit: Emit, signal: AbortSignal): Promise<Connection> {
  const { model: name = '', think, context } = config.settings;
  const server = ownServer(config);
  const sampling = samplingFor(knownModel(name), config.settings);
  const onStart = () => emit({ type: 'activity', activity: { kind: 'loading-model' } });

  async function open(signal: AbortSignal): Promise<{ served: Model; release(): void }> {
    const release = await hold(server, { onStart, signal });
    try {
      const facts = await discover(
        server.endpoint(),
        { context, sampling: sampling(think), allowRemote: false },
        signal,
      );
      return { served: openAiModel({ ...facts, samplingFor: sampling }), release };
    } catch (error) {
      release();
      throw error;
    }
  }

  let current = await open(signal).finally(() => emit(IDLE));
  const cache = new SavedCache(server, emit);
  const model: Model = {
    ...current.served,
    name,
    chat: (request, signal) => cache.chat(current.served, request, signal),
    async restartServer(signal) {
      const old = current;
      current = await open(signal);
      old.release();
    },
  };
  return { model, close: () => cache.save().finally(current.release) };
}

/** Of the server that `connectOwn` has started. */
export function ownAddress(config: Config): { url: string; headers: Record<string, string> } {
  const endpoint = ownServer(withTuning(config, readTuning(config) ?? {})).endpoint();
  return { url: endpoint.url, headers: credentials(endpoint) };
}

export async function tunings(config: Config): Promise<Tuning[]> {
  const { metadata } = await readMetadata(findModelFile(config));
  return [{ draft: 'ngram' }, { draft: 'ngram-short' }, ...draftHeadTunings(metadata), ...(await batchTunings())];
}
