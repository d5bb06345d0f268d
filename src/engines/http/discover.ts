import type { Sampling } from '../../core/model.js';
import type { Endpoint } from './endpoint.js';
import { factsOf, findEntry, type ModelListing } from './listing.js';
import { askLlamaCpp, askLmStudio, askOllama, askVllm, type Probe } from './probes.js';
import type { Facts, ServedModel } from './served-model.js';

const ASSUMED_WINDOW = 32_768;

interface Wishes {
  name?: string;
  /** Lowers the server's window, or stands in where the server tells none. */
  context?: number;
  sampling: Sampling;
  allowRemote: boolean;
}

/** Finds the model, its loaded window and what it can do. Sends nothing of the user's. */
export async function discover(endpoint: Endpoint, wishes: Wishes, signal: AbortSignal): Promise<ServedModel> {
  const entry = await findEntry(endpoint, wishes.name, signal);
  const listed = factsOf(entry);
  const probe = { endpoint, name: entry.id, allowRemote: wishes.allowRemote, signal };
  const probed = (endpoint.isMaker ? undefined : await askServer(probe, entry, listed)) ?? {};
  const window = probed.window ?? listed.window ?? wishes.context ?? ASSUMED_WINDOW;
  return {
    ...listed,
    kind: probed.kind,
    remoteHost: probed.remoteHost ?? endpoint.remoteHost,
    endpoint,
    name: entry.id,
    window: Math.min(window, wishes.context ?? window),
    sampling: wishes.sampling,
    can: {
      tools: probed.can?.tools ?? listed.can?.tools ?? true,
      thinking: probed.can?.thinking ?? listed.thinkingTypes?.some((type) => type !== 'disabled') ?? true,
      // A picture that is ignored is worse than one that is described, so vision is never assumed of an unknown server.
      vision: probed.can?.vision ?? listed.can?.vision ?? endpoint.isMaker,
    },
  };
}

async function askServer(probe: Probe, { owned_by: owner }: ModelListing, listed: Facts): Promise<Facts | undefined> {
  if (owner === 'vllm' || owner === 'sglang') return askVllm(probe);
  if (owner === 'llamacpp') return askLlamaCpp(probe);
  // A server whose API is not at its root is a gateway, with none of these paths.
  if (listed.window && new URL(probe.endpoint.url).pathname !== '/v1') return undefined;
  return (await askLmStudio(probe)) ?? (await askOllama(probe)) ?? (await askLlamaCpp(probe));
}
