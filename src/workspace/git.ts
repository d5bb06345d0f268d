import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execaSync } from 'execa';
import { PLAIN } from '../core/processes.js';
import { repositoryOf } from '../core/repository.js';
import { isGarbled, realPath, withPathOutside } from './disk.js';

const MAX_REPOSITORIES = 32;
/** They go on a command line. */
const MAX_TRACKED_BUT_IGNORED = 300;
const LIMITS = { timeout: 5000, maxBuffer: 2 ** 27 };

/** Runs one of git's plumbing commands. The file monitor is off, since a stranger's settings can name any program for it. */
export function runGit(args: string[], options: { cwd: string; env: NodeJS.ProcessEnv; input?: string }) {
  return execaSync('git', ['-c', 'core.fsmonitor=', ...args], { ...options, ...PLAIN, ...LIMITS });
}

/** Keeps a command that reads or writes the index from running a hook, or from fetching what a partial clone lacks. */
export const INERT = ['-c', 'core.hooksPath=/dev/null', '-c', 'protocol.allow=never'];

/** The absolute paths in the index of the repository at a folder. */
export function trackedFiles(cwd: string, env: NodeJS.ProcessEnv): string[] {
  const { exitCode, stdout } = runGit([...INERT, 'ls-files', '-z', ':/'], { cwd, env });
  return exitCode === 0 ? stdout.split('\0').map((path) => resolve(cwd, path)) : [];
}

/** The plain files under a folder that git tracks although an ignore rule names them, relative to that folder. */
export function trackedButIgnored(project: string, cwd: string): string[] {
  if (!repositoryOf(cwd)) return [];
  const env = withPathOutside([project], process.env);
  const { exitCode, stdout } = runGit([...INERT, 'ls-files', '-z', '--cached', '--ignored', '--exclude-standard'], {
    cwd,
    env,
  });
  const paths = exitCode === 0 ? stdout.split('\0').slice(0, -1) : [];
  // A link could lead out of the project.
  const isPlain = (path: string) => realPath(join(cwd, path)) === join(cwd, path) && existsSync(join(cwd, path));
  return paths
    .filter((path) => !/(^|\/)node_modules\//.test(path))
    .slice(0, MAX_TRACKED_BUT_IGNORED)
    .filter(isPlain);
}

/** The settings and read-time hooks of the repository at a folder and of its submodules; nothing if git cannot tell. */
export function gitSetup(folder: string, env: NodeJS.ProcessEnv): { keys: string[]; hooked: boolean } | undefined {
  const setup = { keys: [] as string[], hooked: false };
  const folders = [folder];
  for (const cwd of folders) {
    const git = (...args: string[]) => runGit(args, { cwd, env });
    const hook = git('rev-parse', '--git-path', 'hooks/post-index-change');
    if (hook.exitCode === undefined || folders.length > MAX_REPOSITORIES) return undefined;
    if (hook.exitCode !== 0) continue;
    const config = git('config', '--list', '--show-scope', '--name-only');
    if (config.exitCode !== 0) return undefined;
    const keys = config.stdout.match(/(?<=^(local|worktree)\t).*/gm) ?? [];
    // Every submodule has core.worktree, naming its own folder.
    const atHome = (key: string) =>
      key === 'core.worktree' &&
      git('rev-parse', '--is-inside-work-tree').stdout === 'true\n' &&
      git('rev-parse', '--show-cdup').stdout === '\n';
    setup.keys.push(...keys.filter((key) => !atHome(key)));
    setup.hooked ||= existsSync(resolve(cwd, hook.stdout.replace(/\n$/, '')));
    // A partial clone fetches what it lacks, through a program that its settings can name.
    if (keys.some((key) => /promisor|partialclone/.test(key))) return undefined;
    const index = git('ls-files', '--stage', '-z', ':/');
    if (index.exitCode !== 0) return undefined;
    const submodules = index.stdout.match(/(?<=(?:^|\0)160000 \w+ \d\t)[^\0]+/g) ?? [];
    if (submodules.some(isGarbled)) return undefined;
    folders.push(...submodules.map((path) => resolve(cwd, path)).filter((path) => existsSync(join(path, '.git'))));
  }
  return setup;
}
