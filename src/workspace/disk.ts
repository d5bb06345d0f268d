import { accessSync, constants, lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join, parse, resolve } from 'node:path';
import type { Disk } from '../core/disk.js';
import { attempt } from '../core/errors.js';

const MAX_LINKS = 40;
const MAX_PATH = process.platform === 'darwin' ? 1000 : 4000;
const SEPARATOR = process.platform === 'win32' ? /[\\/]/ : '/';
const UNRESOLVED = resolve('/(a path that cannot be followed)');

/** A name that is not UTF-8 comes back changed, and then names another file. */
export const isGarbled = (name: string) => name.includes('\uFFFD');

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

export const systemDisk: Disk = {
  realPath,
  kindOf,
  list,
  entries: (folder) => attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [],
};

export const isUnder = (folders: string[], path: string): boolean =>
  folders.some((folder) => join(path, '/').startsWith(join(folder, '/')));

/** For programs that lcode runs itself. A PATH may lead into the project, as with an active `.venv`, where a model can write. */
export function withPathOutside(roots: string[], env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const outside = (folder: string) =>
    isAbsolute(folder) && !isUnder(roots, folder) && !isUnder(roots, realPath(folder));
  // An empty PATH would mean the current folder.
  return { ...env, PATH: env.PATH && (env.PATH.split(delimiter).filter(outside).join(delimiter) || UNRESOLVED) };
}
