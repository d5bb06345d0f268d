import type { OllamaApi, ShownModel } from '../core/ollama.js';
import { createModel } from './import.js';

const GO_ONLY_ESCAPES: Record<string, string> = { '\\x': '\\u00', '\\a': '\\u0007', '\\v': '\\u000b' };

/**
 * Creates `variant` on the same weights without the vision projector, which takes about 1 GB of GPU memory.
 * Returns false where there is no separate projector to leave out.
 */
export async function createTextOnly(
  api: OllamaApi,
  shown: ShownModel & { system?: string },
  variant: string,
): Promise<boolean> {
  const { modelfile = '', template, system, parameters = '' } = shown;
  const digest = /^FROM .*sha256[-:]([\da-f]{64})\s*$/m.exec(modelfile)?.[1];
  if (!shown.projector_info || !digest || /^(ADAPTER|DRAFT) /m.test(modelfile)) return false;
  const named = (keyword: string) => new RegExp(`^${keyword} (\\S+)\\s*$`, 'm').exec(modelfile)?.[1];
  // A model made from files inherits nothing, and without these it cannot call tools.
  await createModel(api, {
    model: variant,
    files: { 'model.gguf': `sha256:${digest}` },
    renderer: named('RENDERER'),
    parser: named('PARSER'),
    template,
    system,
    parameters: parseParameters(parameters),
  });
  return true;
}

/** Ollama prints a name and a Go literal on each line, and repeats the name for each item of a list. */
function parseParameters(text: string): Record<string, unknown> {
  const parameters: Record<string, unknown> = {};
  const stop: unknown[] = [];
  for (const [, name = '', literal = ''] of text.matchAll(/^(\w+) +(.+)$/gm)) {
    const value = JSON.parse(literal.replace(/\\./g, (sequence) => GO_ONLY_ESCAPES[sequence] ?? sequence));
    if (name === 'stop') stop.push(value);
    else parameters[name] = value;
  }
  return stop.length > 0 ? { ...parameters, stop } : parameters;
}
