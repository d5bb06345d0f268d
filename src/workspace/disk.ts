import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';

const MAX_LINKS = 40;
const MAX_PATH = 4096;
const MAX_REPOSITORIES = 32;

function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** Where a path leads, also through a link whose target does not exist yet. `link/..` is the target's parent. */
export function realPath(path: string, links = { left: MAX_LINKS }): string {
  if (path.length > 2 * MAX_PATH) return resolve(path);
  const existing = attempt(() => realpathSync.native(path));
  if (existing || dirname(path) === path) return existing ?? path;
  const parent = realPath(dirname(path), links);
  const here = join(parent, basename(path));
  const target = attempt(() => readlinkSync(here));
  if (target === undefined || links.left-- <= 0) return here;
  return realPath(isAbsolute(target) ? target : parent + sep + target, links);
}

/** A folder that cannot be entered counts as a file. */
export function kindOf(path: string): 'file' | 'folder' | undefined {
  const stats = attempt(() => statSync(path));
  if (!stats) return undefined;
  return stats.isDirectory() && attempt(() => accessSync(path, constants.X_OK) ?? true) ? 'folder' : 'file';
}

export function list(folder: string): string[] {
  return attempt(() => readdirSync(folder)) ?? [];
}

/** The settings and read-time hooks of the repository at a folder and of its submodules; nothing if git cannot tell. */
export function gitSetup(folder: string, env: NodeJS.ProcessEnv): { keys: string[]; hooked: boolean } | undefined {
  const setup = { keys: [] as string[], hooked: false };
  const folders = [folder];
  for (const cwd of folders) {
    // Of these three commands only ls-files would run a program: the file monitor.
    const git = (...args: string[]) =>
      spawnSync('git', ['-c', 'core.fsmonitor=', ...args], {
        cwd,
        env,
        encoding: 'utf8',
        timeout: 5000,
        maxBuffer: 2 ** 27,
      });
    const hook = git('rev-parse', '--git-path', 'hooks/post-index-change');
    if (hook.error || folders.length > MAX_REPOSITORIES) return undefined;
    if (hook.status !== 0) continue;
    const config = git('config', '--list', '--show-scope', '--name-only');
    if (config.status !== 0) return undefined;
    const keys = config.stdout.match(/(?<=^(local|worktree)\t).*/gm) ?? [];
    setup.keys.push(...keys);
    setup.hooked ||= existsSync(resolve(cwd, hook.stdout.replace(/\n$/, '')));
    // A partial clone fetches what it lacks, through a program that its settings can name.
    if (keys.some((key) => /promisor|partialclone/.test(key))) return undefined;
    const index = git('ls-files', '--stage', '-z', ':/');
    if (index.status !== 0) return undefined;
    const submodules = index.stdout.match(/(?<=(?:^|\0)160000 \w+ \d\t)[^\0]+/g) ?? [];
    folders.push(...submodules.map((path) => resolve(cwd, path)).filter((path) => existsSync(join(path, '.git'))));
  }
  return setup;
}
