import { existsSync, readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { parseGgufShardFilename } from '@huggingface/gguf';
import * as z from 'zod';
import { UsageError, UserError } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import { type Http, HttpError, quickly } from './http.js';
import { type Weights, type WeightsFile, weightsAmong } from './weights.js';

const HUB = 'https://huggingface.co';
const MAX_PAGES = 20;
const REPOSITORY = /^hf:(\w[\w.-]*\/(\w[\w.-]*))(?::([\w-]+))?$/i;
/** No step starts with a dot, so that a listed name cannot lead out of a folder or a URL. */
const PLAIN_PATH = /^\w[\w.+-]*(\/\w[\w.+-]*)*$/;
const treeSchema = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    size: z.int().nonnegative().default(0),
    lfs: z.object({ oid: z.string().regex(/^[\da-f]{64}$/) }).nullish(),
  }),
);

/** Whether a name stands for files to import, and not for a model in a registry. */
export function isImport(name: string): boolean {
  return /^(hf:|\.\.?([\\/]|$)|[\\/]|[a-z]:[\\/])|\.(gguf|safetensors)$|[\\/]$/i.test(name);
}

/** Finds the weights behind `hf:owner/name[:QUANT]`, a file or a folder, without downloading them. */
export function findWeights(name: string, http: Http, env: NodeJS.ProcessEnv): Promise<Weights> {
  return /^hf:/i.test(name) ? onHuggingFace(name, http, env) : weightsOnDisk(name);
}

async function onHuggingFace(label: string, http: Http, env: NodeJS.ProcessEnv): Promise<Weights> {
  const [, repository, stem = '', quant] = REPOSITORY.exec(label) ?? [];
  if (!repository) throw new UsageError(`"${oneLine(label)}" should look like hf:owner/name or hf:owner/name:Q4_K_M.`);
  const hub = (env.HF_ENDPOINT || HUB).replace(/\/+$/, '');
  if (!/^https?:/.test(hub) || !URL.canParse(hub)) throw new UsageError(`HF_ENDPOINT must be a URL such as ${HUB}.`);
  const headers = env.HF_TOKEN ? { authorization: `Bearer ${env.HF_TOKEN}` } : undefined;
  const get: Http = (url, init) =>
    http(url, { ...init, headers: { ...headers, ...(init?.headers as object) } }).catch((error: HttpError) => {
      const remedy = error.status
        ? 'Check the name; a gated model needs HF_TOKEN'
        : 'Check the network, or set HF_ENDPOINT';
      throw new HttpError(`Cannot get ${label}: ${error.message}. ${remedy}.`, error.status);
    });

  const listed: z.output<typeof treeSchema> = [];
  let page: string | undefined = `${hub}/api/models/${repository}/tree/main?recursive=true`;
  // The token goes along, so a link to another host is not followed.
  for (let pages = 0; page?.startsWith(`${hub}/`) && pages < MAX_PAGES; pages++) {
    const listing = await get(page, quickly());
    const tree = treeSchema.safeParse(await listing.json().catch(() => undefined));
    if (!tree.success)
      throw new HttpError(`${hub} does not list ${repository} as Hugging Face does. Check HF_ENDPOINT.`);
    listed.push(...tree.data);
    page = /<([^>]+)>;\s*rel="next"/.exec(listing.headers.get('link') ?? '')?.[1];
  }
  const urlOf = (path: string): string => `${hub}/${repository}/resolve/main/${path}`;
  const files = listed
    .filter(({ type, path }) => type === 'file' && PLAIN_PATH.test(path))
    .map(({ path, size, lfs }) => ({
      name: path,
      size,
      remote: { url: urlOf(path), size, sha256: lfs?.oid, headers },
    }));

  // A mirror that ignores ranges would answer a request for the header with all of the weights.
  const fetchRange: Http = async (url, init) => {
    const response = await get(url, init);
    const size = files.find(({ remote }) => remote.url === url)?.size ?? 0;
    if (response.status === 206 || size < 2_000_000) return response;
    await response.body?.cancel();
    throw new Error('the server does not serve parts of files');
  };
  return weightsAmong(
    files,
    { label, stem: stem.replace(/-GGUF$/i, '') + (quant ? `-${quant}` : ''), quant },
    {
      text: async ({ name }) => (await get(urlOf(name), quickly())).text(),
      fetch: fetchRange as unknown as typeof fetch,
    },
  );
}

export async function weightsOnDisk(label: string): Promise<Weights> {
  const path = resolve(label);
  if (!existsSync(path)) throw new UserError(`There is no file or folder ${oneLine(path, 200)}. Check the path.`);
  const isFolder = statSync(path).isDirectory();
  const folder = isFolder ? path : dirname(path);
  const named = basename(path);
  const shardOf = parseGgufShardFilename(named)?.prefix;
  const whole = isFolder || named.endsWith('.safetensors');
  const files = readdirSync(folder)
    .filter((name) => whole || name === named || (shardOf && parseGgufShardFilename(name)?.prefix === shardOf))
    .flatMap((name): WeightsFile[] => {
      const stats = statSync(join(folder, name), { throwIfNoEntry: false });
      return stats?.isFile() ? [{ name, size: stats.size, path: join(folder, name) }] : [];
    });
  const stem = whole ? basename(folder) : (shardOf ?? named.replace(/\.gguf$/i, ''));
  const text = async ({ name }: WeightsFile) => new TextDecoder().decode(await readFile(join(folder, name)));
  return weightsAmong(files, { label, stem }, { text });
}
