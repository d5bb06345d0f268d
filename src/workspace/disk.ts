import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join, parse, resolve } from 'node:path';
import { attempt } from '../core/errors.js';

const MAX_LINKS = 40;
const MAX_PATH = process.platform === 'darwin' ? 1000 : 4000;
const MAX_REPOSITORIES = 32;
const SEPARATOR = process.platform === 'win32' ? /[\\/]/ : '/';
const UNRESOLVED = resolve('/(a path that cannot be followed)');

/** A name that is not UTF-8 comes back changed, and then names another file. */
const isGarbled = (name: string) => name.includes('\uFFFD');

/**
 * Where an absolute path leads, also through a link whose target does not exist yet. `link/..` is the target's parent.
 * One that cannot be followed leads to a place that is in no project.
 */
export function realPath(path: string): string {
  const stepsOf = (text: string) => text.slice(parse(text).root.length).split(SEPARATOR).reverse();
  const steps = stepsOf(path);
  let here = resolve(parse(path).root);
  let links = 0;
  for (let step = steps.pop(); step !== undefined; step = steps.pop()) {
    const next = join(here, step);
    if (next.length > MAX_PATH) return UNRESOLVED;
    if (!attempt(() => lstatSync(next, { throwIfNoEntry: false }))?.isSymbolicLink()) {
      here = next;
      continue;
    }
    const target = attempt(() => readlinkSync(next));
    // Under /proc, a link leads somewhere else for each process.
    if (!target || isGarbled(target) || ++links > MAX_LINKS || next.startsWith('/proc/')) return UNRESOLVED;
    if (isAbsolute(target)) here = parse(target).root;
    steps.push(...stepsOf(target));
  }
  return here;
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

export const isUnder = (folders: string[], path: string): boolean =>
  folders.some((folder) => join(path, '/').startsWith(join(folder, '/')));

/** For programs that lcode runs itself. A PATH may lead into the project, as with an active `.venv`, where a model can write. */
export function withPathOutside(roots: string[], env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const outside = (folder: string) =>
    isAbsolute(folder) && !isUnder(roots, folder) && !isUnder(roots, realPath(folder));
  // An empty PATH would mean the current folder.
  return { ...env, PATH: env.PATH && (env.PATH.split(delimiter).filter(outside).join(delimiter) || UNRESOLVED) };
}

/** The settings and read-time hooks of the repository at a folder and of its submodules; nothing if git cannot tell. */
export function gitSetup(folder: string, env: NodeJS.ProcessEnv): { keys: string[]; hooked: boolean } | undefined {
  const setup = { keys: [] as string[], hooked: false };
  const folders = [folder];
  for (const cwd of folders) {
    // Of these commands only ls-files would run a program: the file monitor.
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
    if (index.status !== 0) return undefined;
    const submodules = index.stdout.match(/(?<=(?:^|\0)160000 \w+ \d\t)[^\0]+/g) ?? [];
    if (submodules.some(isGarbled)) return undefined;
    folders.push(...submodules.map((path) => resolve(cwd, path)).filter((path) => existsSync(join(path, '.git'))));
  }
  return setup;
}
