import { createHash } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { OllamaApi } from '../api.js';

// Ollama's converter knows a tokenizer by its `Split` patterns alone, and names any other "default". That one parts
// " =" from its space, so the model sees code as it never did in training, and misquotes it in every edit.

const KEY = 'tokenizer.ggml.pre';
const GGUF_STRING = 8;
const ALIGNMENT = 32;
/** llama.cpp's name for each sequence of steps that has no `Split`. */
const NAMES: Record<string, string> = { ByteLevel: 'gpt-2', 'Digits ByteLevel': 'smollm' };

interface PretokenizerStep {
  type?: string;
  use_regex?: boolean;
  pretokenizers?: PretokenizerStep[];
}

/** The pre-tokenizer that a `tokenizer.json` describes, if it is one that Ollama misses. */
export function missedPretokenizer(tokenizerPath: string): string | undefined {
  const root: PretokenizerStep = JSON.parse(readFileSync(tokenizerPath, 'utf8')).pre_tokenizer ?? {};
  const steps = root.pretokenizers ?? [root];
  return steps.some((step) => step.use_regex === false) ? undefined : NAMES[steps.map(({ type }) => type).join(' ')];
}

/** Uploads a copy of a GGUF file that names this pre-tokenizer, and gives its digest. Nothing if the file names one. */
export async function uploadWithPretokenizer(api: OllamaApi, path: string, name: string): Promise<string | undefined> {
  const { gguf } = await import('@huggingface/gguf');
  const { tensorInfoByteRange, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
  const header = await buffer(createReadStream(path, { end: tensorInfoByteRange[1] - 1 }));
  const old = entry('default');
  const at = header.indexOf(old);
  if (at < 0) return undefined;
  const repaired = Buffer.concat([header.subarray(0, at), entry(name), header.subarray(at + old.length)]);

  async function* bytes(): AsyncGenerator<Uint8Array> {
    yield Buffer.concat([repaired], Math.ceil(repaired.length / ALIGNMENT) * ALIGNMENT);
    yield* createReadStream(path, { start: Number(tensorDataOffset), highWaterMark: 2 ** 20 });
  }
  const hash = createHash('sha256');
  for await (const chunk of bytes()) hash.update(chunk);
  const digest = `sha256:${hash.digest('hex')}`;
  // Ollama hangs up on the upload of a blob that it has. Any other failure shows when the model is created.
  await api.upload(digest, bytes()).catch(() => {});
  return digest;
}

function entry(value: string): Buffer {
  const typeAndLength = Buffer.alloc(12);
  typeAndLength.writeUInt32LE(GGUF_STRING);
  typeAndLength.writeBigUInt64LE(BigInt(value.length), 4);
  return Buffer.concat([Buffer.from(KEY), typeAndLength, Buffer.from(value)]);
}
