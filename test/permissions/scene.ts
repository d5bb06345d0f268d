import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { loadConfig } from '../../src/config/load.js';
import { openPermissions } from '../../src/session/permissions.js';
import { realPath } from '../../src/workspace/disk.js';
import { tempFolder } from '../support/folders.js';

/**
 * A project with a secret beside it, and its permissions. Nothing that they judge is ever run.
 * `answers` are the user's, in turn; after them the user says no.
 */
export function createScene({
  mode = 'ask',
  trust = false,
  sandboxed = false,
  answers = [],
  nobody = false,
  remoteHost = undefined,
  ...flags
} = {}) {
  const top = tempFolder({
    'project/src/a.txt': 'alpha\n',
    'project/src/b.txt': 'beta\n',
    'project/keep/k.txt': 'k\n',
    'project/.env': 'KEY=1\n',
    'outside/secret.txt': 'hunter2\n',
  });
  const [project, home] = [join(top, 'project'), join(top, 'home')];
  mkdirSync(home);
  symlinkSync('../outside', join(project, 'door'));
  const env = { PATH: process.env.PATH, HOME: home };
  const questions = [];
  const ask = async (question) => answers[questions.push(question) - 1] ?? { choice: 'no' };
  const open = () => {
    const config = loadConfig({ cwd: project, env, trust, flags: { permission_mode: mode, ...flags } });
    return openPermissions({ config, sandboxed, remoteHost: () => remoteHost, ask: nobody ? undefined : ask });
  };
  const permissions = open();
  const check = (effect) => permissions.check(effect, new AbortController().signal);

  /** 'runs', 'asks' or 'denied'. */
  async function verdict(effect) {
    const before = questions.length;
    const { allowed } = await check(typeof effect === 'string' ? { kind: 'shell', command: effect } : effect);
    return questions.length > before ? 'asks' : allowed ? 'runs' : 'denied';
  }

  return {
    top,
    project,
    home,
    permissions,
    questions,
    open,
    check,
    verdict,
    /** Those of the commands, one a line, that do not get this verdict. */
    async allBut(expected, commands) {
      const others = [];
      for (const command of typeof commands === 'string' ? commands.trim().split(/\n\s*/) : commands) {
        if ((await verdict(command)) !== expected) others.push(command);
      }
      return others;
    },
    git: (...args) => execFileSync('git', args, { cwd: project, env, encoding: 'utf8', stdio: 'pipe' }),
    link: (target, name) => symlinkSync(target, join(project, name)),
    read: (path) => ({ kind: 'read', realPath: realPath(resolve(project, path)) }),
    write: (path) => ({ kind: 'write', path, realPath: realPath(resolve(project, path)), creates: true, diff: '' }),
  };
}
