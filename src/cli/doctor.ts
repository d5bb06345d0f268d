import { existsSync } from 'node:fs';
import chalk from 'chalk';
import { type Config, type ConfigInput, loadConfig, projectSettingsPath, userSettingsPath } from '../config/load.js';
import { messageOf } from '../core/errors.js';
import { type Finding, failure } from '../core/finding.js';
import { isAtLeast, oneLine } from '../core/text.js';
import { findOtherServers } from '../engines/http/other-servers.js';
import { engineFor } from '../engines/index.js';
import { findServer, LANGUAGES } from '../extensions/language-server/servers.js';
import { thisMachine } from '../hardware/machine.js';
import { openSandbox } from '../session/sandbox.js';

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
  yield* await engineFor(config).diagnose(config);
  yield await checkSandbox(config);
  yield checkLanguageServers(config);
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

const OLDEST_NODE = '20.12';
const VERSION_TIMEOUT_MS = 10_000;

export function checkNode(version = process.versions.node): Finding {
  if (isAtLeast(version, OLDEST_NODE)) return { check: 'Node', level: 'ok', text: version };
  return failure('Node', `${version} is too old. Install ${OLDEST_NODE} or newer from https://nodejs.org.`);
}

async function checkProgram(check: string, program: string | undefined, fix: string): Promise<Finding> {
  const output = program && (await thisMachine(VERSION_TIMEOUT_MS).run(program, '--version'));
  const version = output?.match(/\d+(\.\d+)+/)?.[0];
  return version ? { check, level: 'ok', text: version } : failure(check, fix);
}

async function checkRipgrep(): Promise<Finding> {
  const bundled = await import('@vscode/ripgrep').catch(() => undefined);
  const fix = 'missing, so searches fail. Install lcode again, without --omit=optional.';
  return checkProgram('ripgrep', bundled?.rgPath, fix);
}

function checkGit(): Promise<Finding> {
  const fix = 'not on the PATH, so the model cannot look at diffs or history. Install it from https://git-scm.com.';
  return checkProgram('git', 'git', fix);
}

async function checkSandbox(config: Config): Promise<Finding> {
  const check = 'Sandbox';
  const { sandbox: on, sandbox_kind } = config.settings;
  // Trying a container starts one, which only somebody who uses the sandbox has asked for.
  const settings = { ...config.settings, sandbox: true, sandbox_kind: on ? sandbox_kind : ('os' as const) };
  try {
    const sandbox = await openSandbox({ ...config, settings });
    await sandbox?.close();
    return { check, level: 'ok', text: `${sandbox?.name} works${on ? '' : '; off until you pass --sandbox'}` };
  } catch (error) {
    const why = messageOf(error).replace(/^The sandbox cannot start[^:]*: /, '');
    return on ? failure(check, error) : { check, level: 'note', text: `off, and not ready for --sandbox. ${why}` };
  }
}

function checkLanguageServers(config: Config): Finding {
  const check = 'Checkers';
  const found = LANGUAGES.flatMap((language) => findServer(language, config)?.[0] ?? []).join(', ');
  if (!found) return { check, level: 'note', text: 'no language server found, so edits are checked for syntax alone' };
  const isUsed = config.trusted && !config.settings.sandbox;
  return {
    check,
    level: isUsed ? 'ok' : 'note',
    text: isUsed ? found : `${found}; used only in a trusted project, with no sandbox`,
  };
}

async function checkOtherServers({ env, settings }: Config): Promise<Finding[]> {
  const others = (await findOtherServers(env)).filter(
    ({ baseUrl }) => !settings.base_url?.includes(`:${new URL(baseUrl).port}`),
  );
  return others.map(({ name, baseUrl, model }) => ({
    check: 'Also here',
    level: 'note',
    text: `${name} is serving ${model} at ${baseUrl}. \`lcode setup\` offers to use it.`,
  }));
}
