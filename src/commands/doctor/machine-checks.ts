import type { Config } from '../../config/load.js';
import { messageOf } from '../../core/errors.js';
import { thisMachine } from '../../hardware/machine.js';
import { findOtherServers } from '../../provision/other-servers.js';
import { openSandbox } from '../session/sandbox.js';
import { type Finding, failure } from './finding.js';

const OLDEST_NODE = '20.12';
const VERSION_TIMEOUT_MS = 10_000;

export function checkNode(version = process.versions.node): Finding {
  if (version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0)
    return { check: 'Node', level: 'ok', text: version };
  return failure('Node', `${version} is too old. Install ${OLDEST_NODE} or newer from https://nodejs.org.`);
}

async function checkProgram(check: string, program: string | undefined, fix: string): Promise<Finding> {
  const output = program && (await thisMachine(VERSION_TIMEOUT_MS).run(program, '--version'));
  const version = output?.match(/\d+(\.\d+)+/)?.[0];
  return version ? { check, level: 'ok', text: version } : failure(check, fix);
}

export async function checkRipgrep(): Promise<Finding> {
  const bundled = await import('@vscode/ripgrep').catch(() => undefined);
  return checkProgram(
    'ripgrep',
    bundled?.rgPath,
    'missing, so searches fail. Install lcode again, without --omit=optional.',
  );
}

export function checkGit(): Promise<Finding> {
  return checkProgram(
    'git',
    'git',
    'not on the PATH, so the model cannot look at diffs or history. Install it from https://git-scm.com.',
  );
}

export async function checkSandbox(config: Config): Promise<Finding> {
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

export async function checkOtherServers({ env, settings }: Config): Promise<Finding[]> {
  const others = (await findOtherServers(env)).filter(
    ({ baseUrl }) => !settings.base_url?.includes(`:${new URL(baseUrl).port}`),
  );
  return others.map(({ name, baseUrl, model }) => ({
    check: 'Also here',
    level: 'note',
    text: `${name} is serving ${model} at ${baseUrl}. \`lcode setup\` offers to use it.`,
  }));
}
