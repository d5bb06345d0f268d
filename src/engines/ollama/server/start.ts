import { spawn } from 'node:child_process';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../../../config/load.js';
import { UserError } from '../../../core/errors.js';
import { isLoopback } from '../../../core/hosts.js';
import { oneLine } from '../../../core/text.js';
import { claim, isClaimed } from '../../../storage/lock.js';
import { packageFile } from '../../../storage/package-file.js';
import { ollamaAddress } from '../address.js';
import { OllamaApi } from '../api.js';
import { modelsFolder } from '../setup/disk.js';

const ANSWER_TIMEOUT_MS = 5000;
const START_TIMEOUT_MS = 90_000;
const STOP_TIMEOUT_MS = 10_000;
const POLL_MS = 50;

/** An Ollama that lcode may start. */
export interface ServerSite {
  api: OllamaApi;
  /** Holds the claims on it, the log and the program's path. One for each address. */
  folder: string;
  /** The path of the built `keeper.ts`. */
  keeper: string;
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

/** Makes sure that a server runs, until the returned function is called or this process ends. */
export async function holdServer(
  site: ServerSite,
  program: string,
  { onStart, signal }: { onStart?(): void; signal?: AbortSignal } = {},
): Promise<() => void> {
  const release = claim(site.folder, 'user');
  try {
    const patience = Date.now() + STOP_TIMEOUT_MS;
    while (isClaimed(site.folder, 'stopping') && Date.now() < patience) await sleep(POLL_MS, null, { signal });
    if (!(await serverVersion(site.api))) {
      onStart?.();
      await start(site, program, signal);
    }
    return release;
  } catch (error) {
    release();
    throw error;
  }
}

/** Two that start at once need no lock: only one can bind the port, and both then use that one. */
async function start({ api, folder, keeper, env }: ServerSite, program: string, signal?: AbortSignal): Promise<void> {
  if (!existsSync(program)) throw new UserError(`Ollama is no longer at ${program}. Run \`lcode setup\`.`);
  const logPath = join(folder, 'server.log');
  const log = openSync(logPath, 'w');
  const child = spawn(process.execPath, [keeper, folder, program], {
    cwd: folder,
    env: serverEnvironment(api.url, env),
    detached: true,
    windowsHide: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  child.unref();
  for (const deadline = Date.now() + START_TIMEOUT_MS; Date.now() < deadline; await sleep(POLL_MS, null, { signal })) {
    const gaveUp = child.exitCode !== null;
    if (await serverVersion(api)) return;
    if (gaveUp) break;
  }
  const lastError = readFileSync(logPath, 'utf8')
    .match(/^.*error\b.*$/gim)
    ?.at(-1);
  throw new UserError(
    `Ollama did not start at ${api.url}${lastError ? ` (${oneLine(lastError, 200)})` : ''}. See ${logPath}, or try \`ollama serve\` yourself.`,
  );
}

function serverEnvironment(url: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const blobs = join(modelsFolder(env), 'blobs');
  const pullUnfinished = existsSync(blobs) && readdirSync(blobs).some((name) => name.includes('-partial'));
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !/(KEY|TOKEN|SECRET|PASSWORD)$/i.test(name))),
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
