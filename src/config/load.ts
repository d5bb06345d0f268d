import { realpathSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { UsageError } from '../core/errors.js';
import { foldersDownTo } from '../core/repository.js';
import { type Layer, parseLayer } from './layer.js';
import { type Paths, userPaths } from './paths.js';
import { type SettingKey, type Settings, settingsSchema } from './settings.js';
import { readDenyRules, readSettingsFile } from './settings-file.js';
import { isTrusted } from './trust.js';

export interface Config {
  settings: Settings;
  /** Where each setting that is not at its default came from. */
  sources: Partial<Record<SettingKey, string>>;
  /** The project's root: absolute, with links resolved. */
  project: string;
  trusted: boolean;
  /** The user has vouched for all of it, with `--trust`. */
  trustedForRun?: boolean;
  paths: Paths;
  /** The settings that were given for this run alone. */
  flags: Partial<Settings>;
  env: NodeJS.ProcessEnv;
}

export interface ConfigInput {
  /** Settings from the command line, not yet validated. */
  flags?: Record<string, unknown>;
  /** What to call them in an error. */
  source?: string;
  /** Trusts the project for this run. */
  trust?: boolean;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

const VARIABLES = {
  model: 'LCODE_MODEL',
  context: 'LCODE_CONTEXT',
  provider: 'LCODE_PROVIDER',
  base_url: 'LCODE_BASE_URL',
} as const;

export const userSettingsPath = (paths: Paths): string => join(paths.config, 'config.toml');
export const projectSettingsPath = (project: string): string => join(project, '.lcode', 'config.toml');

export function loadConfig(input: ConfigInput = {}): Config {
  const { flags = {}, source = 'command line', trust, cwd = process.cwd(), env = process.env } = input;
  const given = parseLayer(flags, source);
  const project = realpathSync(cwd);
  const paths = userPaths(env);
  const trusted = trust || isTrusted(paths, project);
  const layers = [
    readSettingsFile(userSettingsPath(paths)),
    ...foldersDownTo(project)
      .slice(0, -1)
      .flatMap((folder) => denyLayer(folder, project)),
    ...(trusted ? [projectLayer(project)] : []),
    ...Object.entries(VARIABLES).map(([key, name]) => parseLayer({ [key]: env[name] || undefined }, name)),
    given,
  ];
  return { ...merge(layers), flags: given.values, project, trusted, trustedForRun: trust, paths, env };
}

/** In a package of a monorepo, the deny rules of the folders above it hold too. They can only forbid, so they need no trust. */
function denyLayer(folder: string, project: string): Layer[] {
  const source = projectSettingsPath(folder);
  const way = relative(project, folder).replaceAll(sep, '/');
  const deny = readDenyRules(source).flatMap((rule) => {
    const [, kind, pattern = ''] = /^(read|write)\(\s*([^/~].*)\)$/s.exec(rule) ?? [];
    return kind ? [`${kind}(${way}/${/\/./.test(pattern) ? '' : '**/'}${pattern})`] : [rule];
  });
  return deny.length > 0 ? [{ source, values: { deny } }] : [];
}

function projectLayer(project: string): Layer {
  const layer = readSettingsFile(projectSettingsPath(project));
  if ('allow_remote_models' in layer.values) {
    throw new UsageError(`${layer.source}: allow_remote_models belongs in your own settings; remove it here.`);
  }
  return layer;
}

/** Later layers win, but lists add up, so that no layer can drop another's `deny`. */
function merge(layers: Layer[]): Pick<Config, 'settings' | 'sources'> {
  const settings: Record<string, unknown> = settingsSchema.parse({});
  const sources: Record<string, string> = {};
  for (const { values, source } of layers) {
    for (const [key, value] of Object.entries(values)) {
      const earlier = settings[key];
      const addsUp = Array.isArray(earlier) && earlier.length > 0;
      settings[key] = addsUp ? earlier.concat(value) : value;
      sources[key] = addsUp ? `${sources[key]}, ${source}` : source;
    }
  }
  if (settings.until) [settings.test_command, sources.test_command] = [settings.until, sources.until ?? ''];
  return { settings: Object.freeze(settings) as Settings, sources };
}
