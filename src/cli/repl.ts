import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { type Config, type ConfigInput, loadConfig, projectSettingsPath } from '../config/load.js';
import { projectKey, trustProject } from '../config/trust.js';
import { UsageError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { engineFor } from '../engines/index.js';
import { runRepl } from '../repl/run-repl.js';
import { askOnce } from '../terminal/questions.js';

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
  const engine = engineFor(config);
  if (engine.needsSetup(config)) {
    if (!(await engine.setUp(config))) return 1;
    config = loadConfig(input);
  }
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
    async open(frontend) {
      const { createSession } = await import('../index.js');
      const from = resume === 'pick' ? undefined : resume;
      return createSession({ settings: input.flags, trust: input.trust, resume: from, ...frontend });
    },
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
  if (!(await askOnce('Trust this project, its settings and its tests?'))) return false;
  trustProject(paths, project);
  return true;
}
