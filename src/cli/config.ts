import { existsSync } from 'node:fs';
import { parse, stringify } from 'smol-toml';
import { settingKey } from '../config/layer.js';
import { type ConfigInput, loadConfig, projectSettingsPath, userSettingsPath } from '../config/load.js';
import { userPaths } from '../config/paths.js';
import { type SettingKey, settingsSchema } from '../config/settings.js';
import { unsetSetting, writeSetting } from '../config/settings-file.js';
import { attempt } from '../core/errors.js';
import { hideLogins } from '../core/hosts.js';
import { oneLine, stripControls } from '../core/text.js';
import { ollamaAddress } from '../engines/ollama/address.js';

/** Lists each setting, its value and where that came from. */
export async function showConfigCommand(input: ConfigInput): Promise<number> {
  const config = loadConfig(input);
  const { settings, sources, paths, project, trusted } = config;
  const rows = (Object.keys(settingsSchema.shape) as SettingKey[]).map((key) => {
    const value = settings[key];
    const assignment = value === undefined ? key : assignmentOf(key, value);
    return `${assignment.padEnd(38)} # ${sources[key] ?? (value === undefined ? 'not set' : 'default')}`;
  });
  const ignored = !trusted && existsSync(projectSettingsPath(project));
  const footer = [
    `Your settings: ${userSettingsPath(paths)}`,
    `Ollama: ${ollamaAddress(config).url}`,
    `This project is ${trusted ? 'trusted' : 'not trusted'}${ignored ? ', so its .lcode/config.toml is ignored' : ''}.`,
  ];
  console.log(stripControls([...rows, '', ...footer].join('\n')));
  return 0;
}

export async function setConfigCommand(name: string, text: string): Promise<number> {
  const key = settingKey(name, 'lcode config set');
  const path = userSettingsPath(userPaths());
  // Quotes and brackets seldom survive the shell, so the first reading that the setting takes is the one meant.
  const readings = [attempt(() => parse(`value = ${text}`).value) ?? text, text, [text], text.split(/\s*,\s*/)];
  const value = readings.find((reading) => settingsSchema.shape[key].safeParse(reading).success) ?? text;
  if (key === 'without')
    (await import('../extensions/index.js')).checkAidNames(settingsSchema.shape.without.safeParse(value).data ?? []);
  writeSetting(path, key, value);
  console.log(stripControls(`Set ${assignmentOf(key, value)} in ${path}.`));
  return 0;
}

export async function unsetConfigCommand(name: string): Promise<number> {
  const path = userSettingsPath(userPaths());
  const removed = unsetSetting(path, name);
  console.log(stripControls(removed ? `Removed ${name} from ${path}.` : `${name} was not set in ${path}.`));
  return 0;
}

const assignmentOf = (key: string, value: unknown): string => oneLine(hideLogins(stringify({ [key]: value })), 1000);
