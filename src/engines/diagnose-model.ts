import type { Config } from '../config/load.js';
import { type Finding, failure } from '../core/finding.js';
import type { Model } from '../core/model.js';
import { formatWindow } from '../core/text.js';
import type { Engine } from './engine.js';

const CONNECT_TIMEOUT_MS = 30_000;

/** Connects, and reports the model's abilities and whatever `more` finds. */
export async function* diagnoseModel(connect: Engine['connect'], config: Config, more = checkWindow) {
  try {
    const { model, close } = await connect(config, () => {}, AbortSignal.timeout(CONNECT_TIMEOUT_MS));
    const { name, can, remoteHost } = model;
    const abilities = (['tools', 'thinking', 'vision'] as const).filter((ability) => can[ability]).join(', ');
    const text = can.tools
      ? `${name} (${abilities})${remoteHost ? `, at ${remoteHost}` : ''}`
      : `${name} has no tool calls of its own. Choose a better one from \`lcode models\`.`;
    yield { check: 'Model', level: can.tools ? 'ok' : 'warning', text } as const;
    yield* await more(model).finally(close);
  } catch (error) {
    yield failure('Model', error);
  }
}

export async function checkWindow({ window }: Model): Promise<Finding[]> {
  return [{ check: 'Window', level: 'ok', text: formatWindow(window) }];
}
