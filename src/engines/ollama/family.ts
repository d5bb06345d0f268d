import type { Think } from '../../core/thinking.js';
import type { ShownModel } from './api.js';

/** How Ollama's renderer for a family of models treats a conversation. */
export interface Family {
  /** The form in which a note from lcode starts no new turn, which would drop the reasoning and the cache before it. */
  noteAs?: 'wrapped' | 'tool' | 'system';
  dropsOldThinking?: boolean;
  /** It takes `think` as a level. */
  hasLevels?: boolean;
  /** It ignores `think: false`, and answers a `format` with nothing. */
  alwaysThinks?: boolean;
}

/** By the name of the renderer, or else of the architecture, which GGUF and MLX spell differently. */
const FAMILIES: [RegExp, Family][] = [
  [/^qwen3\.8/, { noteAs: 'wrapped', hasLevels: true }],
  [/^ornith/, { noteAs: 'wrapped' }],
  [/^qwen3[._]?5/, { noteAs: 'wrapped', dropsOldThinking: true }],
  [/^nemotron/, { noteAs: 'tool', dropsOldThinking: true }],
  // Its renderer leaves out a tool message that follows no call.
  [/^gemma4/, { noteAs: 'system', dropsOldThinking: true }],
  [/^gpt[-_]?oss/, { noteAs: 'tool', dropsOldThinking: true, hasLevels: true, alwaysThinks: true }],
];

export function familyOf({ modelfile = '', model_info = {} }: ShownModel): Family {
  const name = /^RENDERER (\S+)/m.exec(modelfile)?.[1] ?? String(model_info['general.architecture']);
  return FAMILIES.find(([pattern]) => pattern.test(name))?.[1] ?? {};
}

/** What to send as `think`. Where a model has no levels, lcode's budget alone tells them apart. */
export function thinkValue(think: Think, shown: ShownModel): Think {
  const { hasLevels, alwaysThinks } = familyOf(shown);
  if (!think) return alwaysThinks ? 'low' : false;
  return hasLevels || shown.thinking?.values?.includes(think) ? think : true;
}
