import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../../../config/load.js';
import { UserError } from '../../../core/errors.js';
import { isLoopback } from '../../../core/hosts.js';
import { oneLine } from '../../../core/text.js';
import { type HoldOptions, hold, type ManagedServer } from '../../managed/server.js';
import { modelsFolder } from '../../weights/disk.js';
import { ollamaAddress } from '../address.js';
import { OllamaApi } from '../api.js';

const ANSWER_TIMEOUT_MS = 5000;

/** An Ollama that lcode may start. */
export interface ServerSite {
  api: OllamaApi;
  /** Holds the claims on it, the log and the program's path. One for each address. */
  folder: string;
  env: NodeJS.ProcessEnv;
}

/** The version of the Ollama that answers, if one does. */
export async function serverVersion(api: OllamaApi): Promise<string | undefined> {
  const version = await api.version(AbortSignal.timeout(ANSWER_TIMEOUT_MS)).catch(() => undefined);
  return typeof version === 'string' ? oneLine(version, 40) : undefined;
}

/** The program that setup chose for this address. Without one, lcode starts nothing unasked. */
export function managedProgram(folder: string): string | undefined {
  const path = join(folder, 'program');
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

export function manage(folder: string, program: string): void {
  writeFileSync(join(folder, 'program'), program);
}

/** Makes sure that this Ollama runs, until the returned function is called or this process ends. */
export function holdServer(
  { api, folder, env }: ServerSite,
  program: string,
  options?: HoldOptions,
): Promise<() => void> {
  const server: ManagedServer = {
    folder,
    failure: `Ollama did not start at ${api.url}`,
    answers: async () => Boolean(await serverVersion(api)),
    async command() {
      if (!existsSync(program)) throw new UserError(`Ollama is no longer at ${program}. Run \`lcode setup\`.`);
      return { argv: [program, 'serve'], env: serverEnvironment(api.url, env) };
    },
  };
  return hold(server, options);
}

function serverEnvironment(url: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const blobs = join(modelsFolder(env), 'blobs');
  const pullUnfinished = existsSync(blobs) && readdirSync(blobs).some((name) => name.includes('-partial'));
  return {
    ...env,
    OLLAMA_HOST: url.replace('0.0.0.0', '127.0.0.1').replace('[::]', '[::1]'),
    // At its start Ollama deletes what an interrupted download would resume from.
    ...(pullUnfinished && { OLLAMA_NOPRUNE: '1' }),
  };
}

/** Nothing where the configured address is not one that a local `ollama serve` could answer at. */
export function serverSite(config: Config): ServerSite | undefined {
  const { paths, settings, env } = config;
  const ollama = ollamaAddress(config);
  const { protocol, port, pathname } = new URL(ollama.url);
  if (!isLoopback(ollama.url) || protocol !== 'http:' || pathname !== '/') return undefined;
  const type = settings.kv_cache_type;
  return {
    api: new OllamaApi(ollama),
    folder: join(paths.state, 'servers', port || '80'),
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
export async function holdManagedServer(config: Config, options?: HoldOptions): Promise<() => void> {
  const site = serverSite(config);
  const program = site && managedProgram(site.folder);
  return program ? holdServer(site, program, options) : () => {};
}
