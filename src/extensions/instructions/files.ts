import { dirname, join, relative, resolve, sep } from 'node:path';
import { isWithin } from '../../core/paths.js';
import { repositoryOf } from '../../core/repository.js';
import type { ExtensionContext } from '../../session/context.js';
import { list, realPath } from '../../workspace/disk.js';
import { placesOf } from '../../workspace/places.js';
import { readInside } from '../../workspace/read-inside.js';

const MAX_DEPTH = 4;
const MAX_FILES = 50;
const CODE = /^```[\s\S]*?^```|`[^`\n]*`/gm;
const IMPORT = /(?<=^|\s)@((?:~\/)?[\p{L}\p{N}_./-]*[\p{L}\p{N}])/gu;

export interface Instructions {
  /** Relative to the project, or else to `~`. */
  name: string;
  text: string;
}

/** A folder's `AGENTS.md`, or else its `CLAUDE.md`, and then its `CLAUDE.local.md`, in any letter case. */
export function candidatesIn(folder: string): { main: string[]; local: string[] } {
  const names = list(folder).sort();
  const named = (wanted: string) =>
    names.filter((name) => name.toLowerCase() === wanted).map((name) => join(folder, name));
  return { main: ['agents.md', 'claude.md'].flatMap(named), local: named('claude.local.md') };
}

/** The instructions of these folders, each followed by what it imports. A project's may import only from its repository. */
export async function readInstructions(
  folders: string[],
  { config, permissions }: ExtensionContext,
): Promise<Instructions[]> {
  const { project, paths } = config;
  const { home } = placesOf(config);
  const root = repositoryOf(project) ?? project;
  const found: Instructions[] = [];
  const seen = new Set<string>();
  const nameOf = (path: string) =>
    (isWithin(root, path)
      ? relative(project, path)
      : isWithin(home, path)
        ? join('~', relative(home, path))
        : path
    ).replaceAll(sep, '/');

  /** Says whether there is such a file with text in it. */
  async function add(path: string, isUsers: boolean, depth = 0): Promise<boolean> {
    const real = realPath(path);
    if (seen.has(real)) return true;
    const text = seen.size < MAX_FILES ? readInside(isUsers ? dirname(real) : root, real) : '';
    if (!text || !(await permissions.allowsUnasked({ kind: 'read', realPath: real }))) return false;
    seen.add(real);
    found.push({ name: nameOf(path), text });
    for (const [, name = ''] of depth < MAX_DEPTH ? text.replace(CODE, '').matchAll(IMPORT) : [])
      await add(
        resolve(
          dirname(path),
          name.replace(/^~/, () => home),
        ),
        isUsers,
        depth + 1,
      );
    return true;
  }

  for (const folder of folders) {
    const { main, local } = candidatesIn(folder);
    for (const choices of [main, local])
      for (const path of choices) if (await add(path, folder === paths.config)) break;
  }
  return found;
}
