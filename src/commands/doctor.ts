import { existsSync } from 'node:fs';
import chalk from 'chalk';
import { type Config, type ConfigInput, loadConfig, projectSettingsPath, userSettingsPath } from '../config/load.js';
import { oneLine } from '../core/text.js';
import { type Finding, failure } from './doctor/finding.js';
import { checkGit, checkNode, checkOtherServers, checkRipgrep, checkSandbox } from './doctor/machine-checks.js';
import { checkModel } from './doctor/model-checks.js';

const MARKS = { ok: chalk.green('✓'), note: chalk.dim('·'), warning: chalk.yellow('!'), failure: chalk.red('✗') };

export async function doctorCommand(input: ConfigInput = {}): Promise<number> {
  let failed = false;
  for await (const { check, level, text } of findings(input)) {
    process.stdout.write(`${MARKS[level]} ${check.padEnd(10)} ${oneLine(text, 1000)}\n`);
    failed ||= level === 'failure';
  }
  return failed ? 1 : 0;
}

async function* findings(input: ConfigInput): AsyncGenerator<Finding> {
  yield checkNode();
  yield* await Promise.all([checkRipgrep(), checkGit()]);
  let config: Config;
  try {
    config = loadConfig(input);
  } catch (error) {
    // The other checks depend on the settings.
    return yield failure('Settings', error);
  }
  yield checkSettings(config);
  yield* checkModel(config);
  yield await checkSandbox(config);
  yield* await checkOtherServers(config);
}

function checkSettings({ paths, project, trusted }: Config): Finding {
  const [own, shared] = [userSettingsPath(paths), projectSettingsPath(project)];
  if (existsSync(shared) && !trusted) {
    return {
      check: 'Settings',
      level: 'warning',
      text: `${shared} is ignored until you trust this project. Pass --trust to use it.`,
    };
  }
  return { check: 'Settings', level: 'ok', text: [own, shared].filter(existsSync).join(', ') || 'the defaults' };
}
