import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { stringify } from 'smol-toml';
import { userSettingsPath } from '../config/load.js';
import { userPaths } from '../config/paths.js';
import type { Settings } from '../config/settings.js';
import { attempt } from '../core/errors.js';
import { packageFile } from '../storage/package-file.js';
import type { Account, AgentProgram } from './contender.js';
import { fingerprint, listFiles } from './files.js';

/** How the model is run carries over. The user's rules, test command and MCP servers would only blur the score. */
const CARRIED = [
  'provider',
  'allow_remote_models',
  'num_batch',
  'draft',
  'keep_alive',
  'memory_budget_gib',
  'kv_cache_type',
  'top_k',
  'think',
] as const;

/** This very lcode, as a child process. */
export function lcodeAgent(settings: Settings, without: readonly string[]): AgentProgram {
  const cli = packageFile('dist/cli.js');
  const code = listFiles(packageFile('dist')).map((file) => readFileSync(packageFile(`dist/${file}`)));
  const build = fingerprint([...code, JSON.stringify(CARRIED.map((key) => settings[key]))]);
  return {
    id: `lcode ${LCODE_VERSION} (${build})`,
    readable: [...['dist', 'package.json', 'models.toml', 'data'].map(packageFile), ...dependencyFolders()],
    launch({ text, model, url, scratch, maxSteps }) {
      const env = Object.fromEntries(['CONFIG', 'STATE', 'DATA', 'CACHE'].map((kind) => [`XDG_${kind}_HOME`, scratch]));
      const paths = userPaths(env);
      const carried = Object.fromEntries(CARRIED.map((key) => [key, settings[key]]));
      const own = { base_url: url, model: model.name, context: model.window, max_steps: maxSteps, without, web: 'off' };
      mkdirSync(paths.config);
      writeFileSync(userSettingsPath(paths), stringify({ ...carried, ...own }));
      return { argv: [process.execPath, cli, '-p', '--yolo', '--output', 'stream-json', '--', text], env };
    },
    account,
  };
}

/** Where ripgrep's packages are: beside lcode, or wherever the package manager has hoisted them. */
function dependencyFolders(): string[] {
  return ['node_modules', '../@vscode'].map(packageFile).filter(existsSync);
}

function account(output: string): Account {
  const lines = output.split('\n').flatMap((line) => attempt(() => JSON.parse(line)) ?? []);
  const result = lines.findLast((line) => line.type === 'result');
  if (result) return { ending: result.status, tool_errors: result.tool_errors, mended: result.mended };
  // It was killed in a command of its own, before it could sum up.
  return { tool_errors: lines.filter((line) => ['failed', 'refused'].includes(line.entry?.outcome)).length };
}
