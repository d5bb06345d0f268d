import { join } from 'node:path';
import type { Config } from '../../config/load.js';
import { isLoopback } from '../../core/hosts.js';
import { ollamaApi } from '../../providers/ollama/api.js';
import { holdServer, managedProgram, type ServerSite } from '../../provision/server.js';
import { packageFile } from '../package-file.js';

/** Nothing where the configured address is not one that a local `ollama serve` could answer at. */
export function serverSite({ ollama, paths, settings, env }: Config): ServerSite | undefined {
  const { protocol, port, pathname } = new URL(ollama.url);
  if (!isLoopback(ollama.url) || protocol !== 'http:' || pathname !== '/') return undefined;
  const type = settings.kv_cache_type;
  return {
    api: ollamaApi(ollama),
    folder: join(paths.state, 'servers', port || '80'),
    keeper: packageFile('dist/keeper.js'),
    env: {
      ...env,
      ...(!settings.allow_remote_models && { OLLAMA_NO_CLOUD: '1' }),
      // Ollama quantises the cache only with flash attention.
      ...(type && { OLLAMA_KV_CACHE_TYPE: type }),
      ...(type && type !== 'f16' && { OLLAMA_FLASH_ATTENTION: '1' }),
    },
  };
}

/** Keeps the server that setup put in lcode's care running, if there is one, until the returned function is called. */
export async function holdManagedServer(
  config: Config,
  options?: Parameters<typeof holdServer>[2],
): Promise<() => void> {
  const site = serverSite(config);
  const program = site && managedProgram(site.folder);
  return program ? holdServer(site, program, options) : () => {};
}
