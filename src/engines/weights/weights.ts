import { gguf, parseGgufShardFilename } from '@huggingface/gguf';
import type { Metadata } from '../../catalog/shape.js';
import { metadataFromConfig } from '../../catalog/transformers-config.js';
import { messageOf, UserError } from '../../core/errors.js';
import { isFields, parseJson } from '../../core/fields.js';
import { oneLine } from '../../core/text.js';
import type { RemoteFile } from './download.js';

const MAX_CONFIG_BYTES = 10_000_000;
/** Four bits are the usual trade of size against quality. */
const PREFERRED_QUANTS = ['Q4_K_M', 'Q4_K_XL', 'Q4_K_S', 'MXFP4', 'IQ4_XS', 'Q4_0', 'Q5_K_M', 'Q6_K', 'Q8_0'];
const BESIDE_SAFETENSORS =
  /^((generation_|tokenizer_)?config|tokenizer|special_tokens_map|added_tokens|vocab|preprocessor_config|model\.safetensors\.index)\.json$|^(tokenizer\.model|merges\.txt|chat_template\.jinja)$/;

/** A file of a model, on this disk or still to be fetched. */
export type WeightsFile = { name: string; size: number } & ({ path: string } | { remote: RemoteFile });

/** A model that can be imported. */
export interface Weights {
  /** As the user would name it. */
  label: string;
  /** A word for naming the imported model. */
  stem: string;
  format: 'gguf' | 'safetensors';
  files: WeightsFile[];
  /** Read from the header alone. */
  metadata: Metadata;
  /** The `config.json` beside safetensors. */
  config?: string;
}

/** Reads small files and GGUF headers, wherever they are. */
export interface Reader {
  text(file: WeightsFile): Promise<string>;
  fetch?: typeof fetch;
}

export const totalSize = (files: { size: number }[]): number => files.reduce((sum, { size }) => sum + size, 0);

/** Picks the model out of a folder's or a repository's files. */
export async function weightsAmong(
  all: WeightsFile[],
  { label, stem, quant }: { label: string; stem: string; quant?: string },
  reader: Reader,
): Promise<Weights> {
  const ggufs = pickGguf(all, quant);
  if (ggufs[0]) return { label, stem, format: 'gguf', files: ggufs, metadata: await readHeader(ggufs[0], reader) };
  if (quant)
    throw new UserError(`${label} has no GGUF file of that quantisation. Leave out :${quant}, or name another.`);
  const tensors = all.filter(({ name }) => /^model[^/]*\.safetensors$/.test(name));
  const config = all.find(({ name }) => name === 'config.json');
  if (!config || tensors.length === 0) {
    throw new UserError(`${label} holds no model: lcode needs a .gguf file, or model*.safetensors with config.json.`);
  }
  const files = [...tensors, ...all.filter(({ name, size }) => BESIDE_SAFETENSORS.test(name) && size > 0)];
  const settings = await readJson(config, reader);
  const metadata = {
    ...metadataFromConfig(settings),
    'tokenizer.chat_template': await chatTemplate(all, reader),
  };
  return { label, stem, format: 'safetensors', files, metadata, config: JSON.stringify(settings) };
}

/** One model's GGUF file, or all its shards. */
function pickGguf(all: WeightsFile[], quant?: string): WeightsFile[] {
  const models = all.filter(({ name }) => /\.gguf$/i.test(name) && !/mmproj|imatrix|(^|\/)mtp\b/i.test(name));
  const labelled = (label: string) =>
    models.find(({ name }) => `-${name}`.toUpperCase().replaceAll('.', '-').includes(`-${label.toUpperCase()}-`));
  const smallest = models.toSorted((a, b) => a.size - b.size)[0];
  const chosen = quant ? labelled(quant) : (PREFERRED_QUANTS.map(labelled).find(Boolean) ?? smallest);
  if (!chosen) return [];
  const prefix = parseGgufShardFilename(chosen.name)?.prefix;
  const shards = models.filter(({ name }) => prefix && parseGgufShardFilename(name)?.prefix === prefix);
  return shards.length > 0 ? shards.toSorted((a, b) => a.name.localeCompare(b.name)) : [chosen];
}

async function readHeader(file: WeightsFile, { fetch }: Reader): Promise<Metadata> {
  try {
    const local = 'path' in file;
    const { metadata } = await gguf(local ? file.path : file.remote.url, { allowLocalFile: local, fetch });
    if (!('general.architecture' in metadata)) throw new Error('it names no architecture');
    return metadata as unknown as Metadata;
  } catch (error) {
    throw new UserError(
      `Cannot read ${oneLine(file.name)} as GGUF (${oneLine(messageOf(error))}). Get the file again, or choose another.`,
    );
  }
}

async function readText(file: WeightsFile, reader: Reader): Promise<string> {
  if (file.size > MAX_CONFIG_BYTES)
    throw new UserError(`${file.name} is over 10 MB, too large for a model's settings.`);
  return reader.text(file);
}

async function readJson(file: WeightsFile, reader: Reader): Promise<Metadata> {
  const value = parseJson(await readText(file, reader));
  if (isFields(value)) return value;
  throw new UserError(`The model's ${file.name} is not a JSON object. Get the file again.`);
}

async function chatTemplate(all: WeightsFile[], reader: Reader): Promise<unknown> {
  const own = all.find(({ name }) => name === 'chat_template.jinja');
  if (own) return readText(own, reader);
  const config = all.find(({ name }) => name === 'tokenizer_config.json');
  return config && (await readJson(config, reader)).chat_template;
}
