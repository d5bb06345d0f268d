import { type Config, userSettingsPath } from '../config/load.js';
import type { SettingKey } from '../config/settings.js';
import { writeSetting } from '../config/settings-file.js';
import { say } from '../terminal/layout.js';

/** Writes what setup has chosen into the user's settings. A value of nothing removes that setting. */
export function saveChoice(config: Config, values: Partial<Record<SettingKey, string>>): void {
  const path = userSettingsPath(config.paths);
  for (const [key, value] of Object.entries(values)) writeSetting(path, key as SettingKey, value);
  const source = config.sources.model;
  if (source && source !== path && source !== 'command line' && config.settings.model !== values.model) {
    say(`Note: ${source} names another model, and wins over the default.`);
  }
}
