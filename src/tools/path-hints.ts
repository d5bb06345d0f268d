import { posix } from 'node:path';
import { UserError } from '../core/errors.js';
import type { Place } from '../workspace/jail.js';
import { listFiles } from '../workspace/list-files.js';
import type { FileContext } from './context.js';

const MAX_HINTS = 3;

/** The error for a path that does not exist, with the paths that were most likely meant. */
export async function notFound({ jail, aids }: FileContext, { path }: Place): Promise<UserError> {
  const files = aids.has('path-hints') ? await listFiles(jail.project, { limit: 50_000 }) : [];
  const hints = likelyPaths(path, files);
  return new UserError(
    `${path} does not exist. ${hints.length ? `Did you mean ${hints.join(' or ')}?` : 'Find it with glob.'}`,
  );
}

function likelyPaths(wanted: string, files: string[]): string[] {
  const target = posix.parse(wanted.toLowerCase().replaceAll('\\', '/'));
  const folders = new Set(files.map((file) => posix.dirname(file)));
  const rated = [...files, ...folders].flatMap((path) => {
    const { base, name, dir } = posix.parse(path.toLowerCase());
    const distance = base === target.base ? 0 : name === target.name ? 1 : typos(base, target.base);
    if (distance > (target.name.length > 4 ? 2 : 1) || path === '.') return [];
    const sharedFolders = dir.split('/').filter((part) => target.dir.split('/').includes(part)).length;
    return [{ path, distance, sharedFolders }];
  });
  rated.sort((a, b) => a.distance - b.distance || b.sharedFolders - a.sharedFolders);
  const best = rated.filter(({ distance }) => distance === rated[0]?.distance);
  return best.slice(0, MAX_HINTS).map(({ path }) => path);
}

/** The length of the one stretch in which two names differ. */
function typos(a: string, b: string): number {
  const shorter = Math.min(a.length, b.length);
  let same = 0;
  while (same < shorter && a[same] === b[same]) same++;
  for (let back = 1; same < shorter && a.at(-back) === b.at(-back); back++) same++;
  return Math.max(a.length, b.length) - same;
}
