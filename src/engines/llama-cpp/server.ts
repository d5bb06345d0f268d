import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { linkSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { readCatalog } from '../../catalog/catalog.js';
import { bestFit, WORKING_WINDOW } from '../../catalog/fit.js';
import { type Metadata, shapeOf } from '../../catalog/shape.js';
import type { Config } from '../../config/load.js';
import { attempt } from '../../core/errors.js';
import { GIB } from '../../core/text.js';
import { detectHardware } from '../../hardware/detect.js';
import { divideMemory, spareMemory } from '../../hardware/spare.js';
import { send } from '../../net/send.js';
import { isClaimed } from '../../storage/lock.js';
import type { Endpoint } from '../http/endpoint.js';
import { type ManagedServer, untilStopped } from '../managed/server.js';
import { weightsOnDisk } from '../weights/sources.js';
import { totalSize } from '../weights/weights.js';
import { findModelFile, knownModel } from './model-file.js';
import { requireProgram } from './program.js';

const ANSWER_TIMEOUT_MS = 5000;
const DRAFTING = {
  off: [],
  ngram: ['--spec-type', 'ngram-simple'],
  'ngram-short': ['--spec-type', 'ngram-simple', '--spec-ngram-simple-size-n', '4', '--spec-ngram-simple-size-m', '24'],
  mtp: ['--spec-type', 'draft-mtp', '--spec-draft-n-max', '2'],
};

/** A llama-server of lcode's own. Sessions with the same model and settings share one. */
export interface OwnServer extends ManagedServer {
  /** Stands for the weights and the layout of their cache. */
  cacheKey: string;
  /** Where it saves its cache. */
  cacheFolder: string;
  /** As of its last start. */
  endpoint(): Endpoint;
}

const digest = (parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 12);

export function ownServer(config: Config): OwnServer {
  const { settings, paths, env } = config;
  const { context, num_batch, kv_cache_type, draft = 'off' } = settings;
  const [program, file] = [requireProgram(config), findModelFile(config)];
  const cacheKey = digest([file, statSync(file).mtimeMs, kv_cache_type]);
  const folder = join(paths.state, 'servers', `llama-${digest([program, cacheKey, context, num_batch, draft])}`);
  const cacheFolder = join(paths.state, 'saved-caches');
  const [portPath, keyPath] = [join(folder, 'port'), join(folder, 'key')];

  function endpoint(): Endpoint {
    const [port, key] = [portPath, keyPath].map((path) => readFileSync(path, 'utf8'));
    return { api: 'openai', url: `http://127.0.0.1:${port}/v1`, key, keyVariable: keyPath, isMaker: false };
  }

  /** Without a keeper, whatever listens at the old port is somebody else's. */
  async function answers(): Promise<boolean> {
    if (!isClaimed(folder, 'keeper')) return false;
    const asked = send(`${endpoint().url}/health`, { signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) });
    return asked.then(
      (response) => Boolean(response.resume()),
      () => false,
    );
  }

  async function command() {
    // A server that has just been let go may still hold the memory that this one needs.
    await Promise.all(readdirSync(dirname(folder)).map((name) => untilStopped(join(dirname(folder), name))));
    mkdirSync(cacheFolder, { recursive: true, mode: 0o700 });
    // The key keeps the machine's other users from the conversation in its cache.
    writeOnce(keyPath, randomBytes(24).toString('hex'));
    writeOnce(portPath, String(await freePort(0)));
    const isTaken = !isClaimed(folder, 'keeper') && !(await freePort(Number(readFileSync(portPath, 'utf8'))));
    if (isTaken) writeFileSync(portPath, String(await freePort(0)));
    const template = readCatalog().formats[knownModel(file)?.format ?? '']?.jinja;
    const argv = [
      ...[program, '--model', file, '--alias', basename(file), '--offline', '--no-webui', '--jinja'],
      ...['--host', '127.0.0.1', '--port', readFileSync(portPath, 'utf8'), '--api-key-file', keyPath],
      ...['--ctx-size', String(context ?? (await fittingWindow(config, file))), '--parallel', '1'],
      ...['--slot-save-path', cacheFolder, ...DRAFTING[draft]],
      ...(num_batch ? ['--batch-size', String(num_batch), '--ubatch-size', String(num_batch)] : []),
      ...(kv_cache_type ? ['--cache-type-k', kv_cache_type, '--cache-type-v', kv_cache_type] : []),
      ...(template ? ['--chat-template', template] : []),
    ];
    return { argv, env };
  }

  return { folder, cacheKey, cacheFolder, endpoint, answers, command, failure: `${program} did not start` };
}

export async function readMetadata(file: string): Promise<{ metadata: Metadata; bytes: number }> {
  const { metadata, files } = await weightsOnDisk(file);
  return { metadata, bytes: totalSize(files) };
}

async function fittingWindow({ settings }: Config, file: string): Promise<number> {
  const [{ metadata, bytes }, hardware] = await Promise.all([readMetadata(file), detectHardware()]);
  const shape = shapeOf(metadata);
  if (!shape) return WORKING_WINDOW;
  const { memory_budget_gib: gib, kv_cache_type: type, num_batch: batch } = settings;
  const memory = gib ? divideMemory(gib * GIB, hardware) : spareMemory(hardware);
  const sized = { weights: bytes, shape, usefulContext: knownModel(file)?.usefulContext };
  return bestFit(sized, { ...memory, cache: { type, batch } }).window;
}

/** Of two lcodes that write at once, both then read the first one's text, whole. */
function writeOnce(path: string, text: string): void {
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, text, { mode: 0o600 });
  attempt(() => linkSync(draft, path));
  rmSync(draft);
}

/** This port if it is free, or with 0 any that is. */
async function freePort(wanted: number): Promise<number | undefined> {
  const server = createServer().listen(wanted, '127.0.0.1');
  const port = await once(server, 'listening').then(
    () => (server.address() as AddressInfo).port,
    () => undefined,
  );
  await new Promise((closed) => server.close(closed));
  return port;
}
