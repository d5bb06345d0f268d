import * as z from 'zod';
import { MODES } from '../core/permission.js';
import { EFFORTS } from '../core/thinking.js';

const MIN_CONTEXT = 2048;
const MAX_CONTEXT = 16 * 1024 * 1024;

const oneOf = <const T extends readonly [string, ...string[]]>(values: T) => {
  const error = `must be one of ${values.join(', ')}`;
  return z.string(error).toLowerCase().pipe(z.enum(values, error));
};
const text = z.string('must be text in quotes').trim().min(1, 'must not be empty');
const flag = z.boolean('must be true or false');
const positiveInt = z.int('must be a whole number').positive('must be above 0');
const number = z.number('must be a number');
const listOf = <T extends z.ZodType>(item: T) => z.array(item, 'must be a list in square brackets').default([]);
const url = z.url({ protocol: /^https?$/, error: 'must be a URL that starts with http:// or https://' });

const THINK_RULE = `must be true, false, off, ${EFFORTS.join(', ')}`;
const think = z.union(
  [flag, oneOf(['on', 'off', ...EFFORTS]).transform((word) => word === 'on' || (word !== 'off' && word))],
  THINK_RULE,
);

const CONTEXT_RULE = 'must be a number of tokens from 2k to 16m, such as 32k';

/** Reads "32k" (k is 1024), "1m" or a plain count. */
const contextSize = z
  .union([z.number(), z.string()], CONTEXT_RULE)
  .transform((value) => {
    const [, digits, unit = ''] = /^(\d+)\s*([km])?$/.exec(String(value).trim().toLowerCase()) ?? [];
    return digits ? Number(digits) * 1024 ** ['', 'k', 'm'].indexOf(unit) : 0;
  })
  .refine((tokens) => tokens >= MIN_CONTEXT && tokens <= MAX_CONTEXT, CONTEXT_RULE);

const rule = text.regex(
  /^(read|write|bash|web|mcp)(\(.+\))?$/s,
  'must be read, write, bash, web or mcp, alone or with a pattern, such as "bash(npm run *)"',
);

export const settingsSchema = z.strictObject({
  provider: oneOf(['ollama', 'llama.cpp', 'openai', 'anthropic']).default('ollama'),
  base_url: url.optional(),
  model: text.optional(),
  vision_model: text.optional(),
  allow_remote_models: flag.default(false),
  context: contextSize.optional(),
  num_batch: positiveInt.optional(),
  draft: oneOf(['off', 'ngram', 'ngram-short', 'mtp']).optional(),
  keep_alive: text.regex(/^-?\d+(\.\d+)?[smh]$/, 'must be a duration, such as "30m"').default('30m'),
  memory_budget_gib: number.positive('must be above 0').optional(),
  kv_cache_type: oneOf(['f16', 'q8_0', 'q4_0']).optional(),
  temperature: number.optional(),
  top_p: number.optional(),
  top_k: positiveInt.optional(),
  seed: z.int('must be a whole number').optional(),
  think: think.default(true),
  show_thinking: flag.default(false),
  max_steps: positiveInt.default(150),
  test_command: text.optional(),
  until: text.optional(),
  tries: positiveInt.default(8),
  without: listOf(text.toLowerCase()),
  permission_mode: oneOf(MODES).default('ask'),
  allow: listOf(rule),
  deny: listOf(rule),
  add_dirs: listOf(text),
  sandbox: flag.default(false),
  sandbox_kind: oneOf(['auto', 'os', 'container']).default('auto'),
  sandbox_image: text.optional(),
  sandbox_network: flag.default(false),
  web: oneOf(['ask', 'allow', 'off']).default('ask'),
  web_search: oneOf(['searxng', 'ollama', 'brave', 'tavily']).optional(),
  web_search_url: url.optional(),
});

export type Settings = Readonly<z.output<typeof settingsSchema>>;
export type SettingKey = keyof Settings;
