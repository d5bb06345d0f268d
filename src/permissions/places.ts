import { dirname, join, relative, sep } from 'node:path';
import { isWithin } from '../core/paths.js';
import type { Policy } from './policy.js';

type Layout = Pick<Policy, 'places' | 'disk'>;

/** What is written under these names runs by itself later, or grants rights. */
const PROTECTED_NAMES = ['.git', '.lcode', '.mcp.json'];
/** Where one of these is a link, its target is as powerful. */
const LINKABLE = [...PROTECTED_NAMES, '.git/config', '.git/hooks', '.lcode/config.toml'];

export function isInProject(realPath: string, { places }: Layout): boolean {
  return [places.project, ...places.added].some((root) => isWithin(root, realPath));
}

/** In a temp folder, but not among the neighbours of a project or a home folder that is itself kept there. */
export function isScratch(realPath: string, { places: { temp, home, project, own } }: Layout): boolean {
  const kept = [home, dirname(project), ...own].filter((folder) =>
    temp.some((top) => top !== folder && isWithin(top, folder)),
  );
  return temp.some((top) => isWithin(top, realPath)) && !kept.some((folder) => isWithin(folder, realPath));
}

/** The name of the protected place that a path lies in, if it does. */
export function protectedPlace(path: string, { places, disk }: Layout): string | undefined {
  const real = disk.realPath(path).toLowerCase();
  const holdsIt = (folder: string) => isWithin(folder.toLowerCase(), real);
  const names = [path.toLowerCase(), real].flatMap((form) => relative(places.project.toLowerCase(), form).split(sep));
  return (
    names.map(asStored).find((name) => PROTECTED_NAMES.includes(name)) ??
    LINKABLE.find((name) => holdsIt(disk.realPath(join(places.project, name)))) ??
    places.own.find(holdsIt)
  );
}

/** HFS+ ignores invisible characters in a name; NTFS drops trailing dots and spaces, and `:stream`. */
function asStored(name: string): string {
  return name.replace(/\p{Cf}|:.*/gu, '').replace(/(?<=[^. ])[. ]+$/, '');
}
