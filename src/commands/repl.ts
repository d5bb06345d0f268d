import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { setImmediate } from 'node:timers/promises';
import { type Config, type ConfigInput, loadConfig, projectSettingsPath } from '../config/load.js';
import { projectKey, trustProject } from '../config/trust.js';
import { UsageError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { runRepl } from '../repl/run-repl.js';
import { slashCommands } from './slash/commands.js';

const MAX_COMPLETED_FILES = 50_000;

interface ReplArguments {
  input: ConfigInput;
  task?: string;
  /** `latest`, `pick`, or the name of a session. */
  resume?: string;
}

export async function replCommand({ input, task, resume }: ReplArguments): Promise<number> {
  if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === 'dumb') {
    throw new UsageError('lcode needs a terminal. Without one, give the task with -p: lcode -p "your task".');
  }
  let config = loadConfig(input);
  if (await offerTrust(config)) config = loadConfig(input);
  if (!config.settings.model && config.settings.provider === 'ollama') {
    const { runSetup } = await import('./setup.js');
    if (!(await runSetup(config))) return 1;
    config = loadConfig(input);
  }
  // A closed readline stops stdin a tick later, which would undo the REPL's start on it.
  await setImmediate();
  const { settings, project, paths, env } = config;
  return runRepl({
    version: LCODE_VERSION,
    folder: env.HOME && (project + sep).startsWith(env.HOME + sep) ? `~${project.slice(env.HOME.length)}` : project,
    model: settings.model,
    mode: settings.permission_mode,
    showThinking: settings.show_thinking,
    historyPath: join(paths.state, 'history', `${projectKey(project)}.jsonl`),
    task,
    command: resume === 'pick' ? '/resume' : undefined,
    async open(face) {
      const { openSession } = await import('./session/open-session.js');
      return openSession({ config, resume: resume === 'pick' ? undefined : resume, ...face });
    },
    commands: (session) => slashCommands(config, session),
    async listFiles() {
      const { listFiles } = await import('../workspace/list-files.js');
      return listFiles(project, { limit: MAX_COMPLETED_FILES });
    },
  });
}

/** Gives true when the user has just trusted the project. */
async function offerTrust({ trusted, project, paths }: Config): Promise<boolean> {
  const files = trusted ? [] : [projectSettingsPath(project), join(project, '.mcp.json')].filter(existsSync);
  if (files.length === 0) return false;
  const names = files.map((file) => file.slice(project.length + 1)).join(' and ');
  console.log(`${oneLine(project, 200)} has ${names}, which can run programs and choose where your code is sent.`);
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  terminal.on('SIGINT', () => process.exit(130));
  const answer = await terminal.question('Trust this project, its settings and its tests? [y/N] ').catch(() => '');
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) return false;
  trustProject(paths, project);
  return true;
}
