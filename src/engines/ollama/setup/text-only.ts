import type { OllamaApi, ShownModel } from '../api.js';
import { parseParameters } from '../inspect.js';

/**
 * Creates `variant` on the same weights without the vision projector, which takes about 1 GB of GPU memory.
 * Returns false where there is no separate projector to leave out.
 */
export async function createTextOnly(api: OllamaApi, shown: ShownModel, variant: string): Promise<boolean> {
  const { modelfile = '', template, system, parameters = '' } = shown;
  const digest = /^FROM .*sha256[-:]([\da-f]{64})\s*$/m.exec(modelfile)?.[1];
  if (!shown.projector_info || !digest || /^(ADAPTER|DRAFT) /m.test(modelfile)) return false;
  const named = (keyword: string) => new RegExp(`^${keyword} (\\S+)\\s*$`, 'm').exec(modelfile)?.[1];
  // A model made from files inherits nothing, and without these it cannot call tools.
  await api.create({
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
