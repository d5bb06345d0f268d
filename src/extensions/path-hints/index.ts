import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { attempt, UserError } from '../../core/errors.js';
import type { Extension } from '../../core/extension.js';
import { endingsOf } from '../../core/paths.js';
import { sharedEnds } from '../../core/text.js';
import type { Tool } from '../../core/tool.js';
import type { ExtensionContext } from '../../session/context.js';
import { MissingPath } from '../../tools/context.js';
import { listFiles } from '../../workspace/list-files.js';

const MAX_HINTS = 3;

/** Suggests the likely paths for one that does not exist, or that starts from a made-up root. */
export function pathHints({ workspace: { jail } }: ExtensionContext): Extension {
  async function withHints(error: unknown): Promise<never> {
    if (!(error instanceof MissingPath)) throw error;
    const hints = likelyPaths(error.path, await listFiles(jail.project, { limit: 50_000 }));
    throw hints.length ? new UserError(`${error.path} does not exist. Did you mean ${hints.join(' or ')}?`) : error;
  }

  /** `/main.py` is the project's, if the machine has none. `/app/src/main.py` has more than one reading, so it is refused. */
  function asMeant(path: unknown): unknown {
    if (typeof path !== 'string' || !path.startsWith('/') || path.includes('..') || attempt(() => jail.resolve(path)))
      return path;
    const meant = endingsOf(path).find((ending) => existsSync(join(jail.project, ending)));
    if (!meant || (meant === path.slice(1) && !existsSync(path))) return meant ?? path;
    if (isMiscopied(path.slice(0, -meant.length - 1), jail.project)) return meant;
    throw new UserError(
      `${path} is outside the project. Use a path inside it, relative to its root. Did you mean ${meant}?`,
    );
  }

  const hinting =
    (tool: Tool): Tool['prepare'] =>
    async (args) => {
      const { effect, run } = await tool.prepare({ ...args, path: asMeant(args.path) }).catch(withHints);
      return { effect, run: (context) => run(context).catch(withHints) };
    };
  return { wrapTool: (tool) => (tool.external ? tool : { ...tool, prepare: hinting(tool) }) };
}

/** No folder of that name exists, and it is the project's root but for a slip in one of the folders above it. */
function isMiscopied(root: string, project: string): boolean {
  return posix.basename(root) === posix.basename(project) && typos(root, project) <= 2 && !existsSync(root);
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
  const [head, tail] = sharedEnds(a, b);
  return Math.max(a.length, b.length) - head - tail;
}
