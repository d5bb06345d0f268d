// Whether a server can convert safetensors has to be known before gigabytes of them are downloaded.
import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { messageOf, UserError } from '../../../core/errors.js';
import { isAtLeast } from '../../../core/text.js';
import type { Weights } from '../../weights/weights.js';
import type { OllamaApi } from '../api.js';

const FIRST_VERSION_WITHOUT_CONVERTER = '0.40';
const CANNOT = /(unsupported|unknown) (architecture|quantiz\w+)|not supported|no longer/i;

function refusal({ label }: Weights, why: string): UserError {
  return new UserError(
    `This Ollama cannot convert ${label} (${why}). Name a GGUF repository of it, such as hf:owner/name-GGUF.`,
  );
}

export function refuseUnlessConverts(weights: Weights, version = '0'): void {
  if (isAtLeast(version, FIRST_VERSION_WITHOUT_CONVERTER)) throw refusal(weights, `version ${version} takes only GGUF`);
}

/** Asks for the conversion of the model's settings with no weights. That fails either way, and the words tell why. */
export async function probeConversion(
  api: OllamaApi,
  model: string,
  weights: Weights,
  quantize: string,
): Promise<void> {
  refuseUnlessConverts(weights, await api.version());
  const files: Record<string, string> = {};
  for (const [name, text] of Object.entries({ 'config.json': weights.config ?? '{}', 'model.safetensors': ' ' })) {
    files[name] = `sha256:${createHash('sha256').update(text).digest('hex')}`;
    await api.upload(files[name], Readable.from([Buffer.from(text)])).catch(() => {});
  }
  await api.create({ model, files, quantize }).catch((error: unknown) => {
    if (CANNOT.test(messageOf(error))) throw refusal(weights, messageOf(error));
  });
}
