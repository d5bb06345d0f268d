import { UsageError } from '../core/errors.js';
import { hideLogins } from '../core/hosts.js';
import { oneLine } from '../core/text.js';
import { type SettingKey, type Settings, settingsSchema } from './settings.js';

/** Flags are text, and people put numbers in quotes. */
const NUMBER = /^-?\d+(\.\d+)?$/;

/** The settings that one source names. */
export interface Layer {
  values: Partial<Settings>;
  source: string;
}

/** The setting that a name stands for, in any letter case and with hyphens or underscores. */
export function settingKey(name: string, source: string): SettingKey {
  const key = name.toLowerCase().replaceAll('-', '_');
  if (Object.hasOwn(settingsSchema.shape, key)) return key as SettingKey;
  throw new UsageError(`${source}: there is no setting "${oneLine(name)}". Run \`lcode config\` to list them.`);
}

export function parseLayer(raw: Record<string, unknown>, source: string): Layer {
  const values: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(raw)) {
    if (value === undefined) continue;
    const key = settingKey(name, source);
    const schema = settingsSchema.shape[key];
    const asNumber = typeof value === 'string' && NUMBER.test(value) ? schema.safeParse(Number(value)) : undefined;
    const parsed = asNumber?.success ? asNumber : schema.safeParse(value);
    if (!parsed.success) {
      const rule = parsed.error.issues[0]?.message;
      throw new UsageError(`${source}: ${key} ${rule}, not ${oneLine(hideLogins(JSON.stringify(value)))}.`);
    }
    values[key] = parsed.data;
  }
  return { values, source };
}
