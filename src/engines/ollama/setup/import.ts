import { createReadStream, existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Catalog, ChatFormat } from '../../../catalog/catalog.js';
import { messageOf, UserError } from '../../../core/errors.js';
import type { Progress } from '../../../terminal/progress-bar.js';
import type { SpaceNeed } from '../../weights/disk.js';
import { bytesPresent, download, sha256Of } from '../../weights/download.js';
import type { Http } from '../../weights/http.js';
import { totalSize, type Weights, type WeightsFile } from '../../weights/weights.js';
import type { OllamaApi } from '../api.js';
import { probeConversion } from './conversion.js';
import { missedPretokenizer, uploadWithPretokenizer } from './pretokenizer.js';

const DEFAULT_QUANTIZATION = 'q4_K_M';
/** The size after quantising, as a share of the size at 16 bits. */
const QUANTIZED_SHARE: Record<string, number> = { q4_K_M: 0.31, q8_0: 0.53 };

export interface Import {
  /** What the model will be called. */
  name: string;
  weights: Weights;
  format?: ChatFormat;
  /** For safetensors only; GGUF is taken as it is. */
  quantize?: string;
}

export interface ImportSite {
  api: OllamaApi;
  http: Http;
  formats: Catalog['formats'];
  downloads: string;
}

/** The size of the model once it is imported. */
export function importedSize({ weights, quantize = DEFAULT_QUANTIZATION }: Omit<Import, 'name'>): number {
  return Math.round(totalSize(weights.files) * (weights.format === 'gguf' ? 1 : (QUANTIZED_SHARE[quantize] ?? 1)));
}

export function importSpace(job: Import, downloads: string, modelsFolder?: string): SpaceNeed[] {
  const { files, format } = job.weights;
  const missing = files.map((file) =>
    'path' in file ? 0 : file.size - bytesPresent(downloadPath(downloads, job, file)),
  );
  // Ollama holds the upload and a temporary copy at once, and of safetensors a 16-bit GGUF too.
  const stored = (format === 'gguf' ? 2 : 3) * totalSize(files);
  return [
    { folder: downloads, bytes: missing.reduce((sum, bytes) => sum + bytes, 0) },
    ...(modelsFolder ? [{ folder: modelsFolder, bytes: stored }] : []),
  ];
}

function downloadPath(downloads: string, { name }: Import, file: WeightsFile): string {
  return join(downloads, name, ('remote' in file && file.remote.sha256) || basename(file.name));
}

export async function importModel(job: Import, site: ImportSite, progress: Progress): Promise<void> {
  const { name, weights } = job;
  const quantize = weights.format === 'safetensors' ? (job.quantize ?? DEFAULT_QUANTIZATION) : undefined;
  if (quantize) await probeConversion(site.api, name, weights, quantize);
  const total = totalSize(weights.files);
  const ready: { file: WeightsFile; path: string; digest: string }[] = [];
  for (const file of weights.files) {
    const before = totalSize(ready.map((earlier) => earlier.file));
    const path = 'path' in file ? file.path : downloadPath(site.downloads, job, file);
    if ('path' in file) progress(`Reading ${weights.label}`);
    const report = (done: number): void => progress(`Downloading ${weights.label}`, before + done, total);
    const sha256 = await ('path' in file ? sha256Of(path) : download(site.http, file.remote, path, report));
    ready.push({ file, path, digest: `sha256:${sha256}` });
  }

  let sent = 0;
  for (const { path, digest } of ready) {
    await upload(site, path, digest, (bytes) => {
      sent += bytes;
      progress('Handing it to Ollama', sent, total);
    });
  }
  // Ollama tells the format by the ending, in lower case.
  const files = Object.fromEntries(
    ready.map(({ file, digest }) => [basename(file.name).replace(/\.gguf$/i, '.gguf'), digest]),
  );
  progress(quantize ? `Converting it to ${quantize}` : 'Importing it');
  try {
    await site.api.create({ model: name, files, quantize, ...fieldsOf(job.format) });
    const tokenizer = ready.find(({ file }) => basename(file.name) === 'tokenizer.json');
    if (tokenizer) await repairPretokenizer(job, site, tokenizer.path);
    if (!job.format) await enableTools(job, site);
  } catch (error) {
    throw new UserError(
      `Cannot import ${weights.label} (${messageOf(error)}). Try a GGUF file of it, or a newer Ollama.`,
    );
  }
  rmSync(join(site.downloads, name), { recursive: true, force: true });
}

async function upload(
  { api, http }: ImportSite,
  path: string,
  digest: string,
  onBytes: (n: number) => void,
): Promise<void> {
  // Ollama hangs up on the upload of a blob that it has.
  if (await http(`${api.url}/api/blobs/${digest}`, { method: 'HEAD' }).catch(() => false)) return;
  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) {
      onBytes(chunk.length);
      yield chunk;
    }
  }
  await api.upload(digest, counted());
}

/** Needs the converted file, and so a server whose models this user can read. */
async function repairPretokenizer({ name, format }: Import, { api }: ImportSite, tokenizerPath: string): Promise<void> {
  const pretokenizer = missedPretokenizer(tokenizerPath);
  if (!pretokenizer) return;
  const { modelfile = '' } = await api.show({ model: name });
  const path = /^FROM (.+)$/m.exec(modelfile)?.[1];
  const digest = path && existsSync(path) && (await uploadWithPretokenizer(api, path, pretokenizer));
  if (digest) await api.create({ model: name, files: { 'model.gguf': digest }, ...fieldsOf(format) });
}

/** Ollama's own guess at a template often cannot call tools. The model's chat template shows which of ours suits it. */
async function enableTools({ name, weights }: Import, { api, formats }: ImportSite): Promise<void> {
  const { capabilities } = await api.show({ model: name });
  if (capabilities?.includes('tools')) return;
  const template = String(weights.metadata['tokenizer.chat_template']);
  const suits = {
    'qwen3.5': String(weights.metadata['general.architecture']).startsWith('qwen35'),
    'qwen3-coder': template.includes('<|im_start|>') && template.includes('<function='),
    smollm3: weights.metadata['general.architecture'] === 'smollm3',
    'chatml-thinking': template.includes('<|im_start|>') && template.includes('<think>'),
    chatml: template.includes('<|im_start|>'),
  };
  const [key] = Object.entries(suits).find(([, holds]) => holds) ?? [];
  if (key) await api.create({ model: name, from: name, ...fieldsOf(formats[key]) });
}

const fieldsOf = (format?: ChatFormat): ChatFormat => ({ ...format, jinja: undefined });
