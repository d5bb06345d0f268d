import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { messageOf, UsageError, UserError } from '../../../core/errors.js';
import { oneLine } from '../../../core/text.js';
import type { Progress } from '../../../terminal/progress-bar.js';
import { list } from '../../../workspace/disk.js';
import { type Http, HttpError, quickly } from '../../weights/http.js';
import type { OllamaApi } from '../api.js';

const REGISTRY = 'https://registry.ollama.ai';
const MODEL_NAME = /^(?:(\w[\w.-]*(?::\d+)?)\/(?=.*\/))?(?:(\w[\w.-]*)\/)?(\w[\w.-]*)(?::(\w[\w.-]*))?$/;
const manifestSchema = z.object({
  layers: z.array(z.object({ digest: z.string().regex(/^sha256:[\da-f]{64}$/), size: z.int().nonnegative() })),
});

export type Layers = z.infer<typeof manifestSchema>['layers'];

/** The server could not even get the list of a model's files. */
export class RegistryError extends UserError {}

export function checkModelName(name: string): void {
  if (MODEL_NAME.test(name)) return;
  throw new UsageError(
    `"${oneLine(name)}" is neither a model's name nor a file. Try qwen3.5:9b, hf:owner/name or ./model.gguf.`,
  );
}

/** The files of a model in its registry. This needs no Ollama, so it can be asked before one is installed. */
export async function registryLayers(http: Http, name: string, env: NodeJS.ProcessEnv): Promise<Layers> {
  const [, host, namespace = 'library', model, tag = 'latest'] = MODEL_NAME.exec(name) ?? [];
  const registry = host ? `https://${host}` : env.LCODE_OLLAMA_REGISTRY || REGISTRY;
  const headers = { accept: 'application/vnd.docker.distribution.manifest.v2+json' };
  const response = await http(`${registry}/v2/${namespace}/${model}/manifests/${tag}`, quickly({ headers }));
  const manifest = manifestSchema.safeParse(await response.json().catch(() => undefined));
  if (!manifest.success) throw new HttpError(`${new URL(registry).host} does not answer as a registry does`);
  return manifest.data.layers;
}

/** What earlier pulls have already put on the disk. An unfinished file is sparse, so its blocks are counted. */
export function bytesPulled(layers: Layers, modelsFolder: string): number {
  const blobs = join(modelsFolder, 'blobs');
  const ours = list(blobs).filter((file) => layers.some(({ digest }) => file.startsWith(digest.replace(':', '-'))));
  return ours.reduce(
    (sum, file) => sum + (statSync(join(blobs, file), { throwIfNoEntry: false })?.blocks ?? 0) * 512,
    0,
  );
}

/** Ollama itself resumes what an earlier pull left. */
export async function pull(api: OllamaApi, model: string, progress: Progress): Promise<void> {
  const layers = new Map<string, { total: number; completed: number }>();
  const sum = (key: 'total' | 'completed'): number => [...layers.values()].reduce((all, layer) => all + layer[key], 0);
  try {
    for await (const { status, digest, total = 0, completed = 0 } of await api.pull(model)) {
      if (status?.startsWith('verifying')) progress(`Verifying ${model}`);
      if (!digest) continue;
      layers.set(digest, { total, completed });
      progress(`Downloading ${model}`, sum('completed'), sum('total'));
    }
  } catch (error) {
    const cause = messageOf(error).replace(/\.$/, '');
    if (/newer version of Ollama/i.test(cause)) {
      throw new UserError(
        `${model} needs a newer Ollama. Update it from https://ollama.com/download, or choose another model from \`lcode models\`.`,
      );
    }
    if (layers.size === 0) throw new RegistryError(cause);
    throw new UserError(`The download of ${model} stopped (${cause}). Run the command again to resume it.`);
  }
}
