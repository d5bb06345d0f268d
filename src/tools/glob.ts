import { existsSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import * as z from 'zod';
import { defineTool } from '../core/define-tool.js';
import type { ReadContext, Tool, ToolOutput } from '../core/tool.js';
import { statOf } from '../workspace/files.js';
import { trackedButIgnored } from '../workspace/git.js';
import type { Place } from '../workspace/jail.js';
import { findFiles } from '../workspace/list-files.js';
import { type FileContext, MissingPath } from './context.js';
import { globMatcher, listFolder, SEARCH_LIMIT, SEARCH_TIMEOUT_MS, SKIPPED, showPaths } from './listing.js';

export function globTool(context: FileContext): Tool {
  return defineTool({
    name: 'glob',
    description: 'Find files by a pattern such as **/*.py. The pattern * lists a folder.',
    arguments: z.object({ pattern: z.string(), path: z.string().optional() }),
    async prepare({ pattern, path = '.' }) {
      const { place, glob } = await splitPattern(context, path, pattern.trim());
      return {
        effect: { kind: 'read', realPath: place.realPath, nameOnly: true },
        run: (reader) => find(context, place, glob, reader),
      };
    },
  });
}

/** Parts a pattern into the place that it names outright, which the jail checks, and the glob below that. */
async function splitPattern(
  { jail }: FileContext,
  path: string,
  pattern: string,
): Promise<{ place: Place; glob: string }> {
  const start = jail.resolve(path);
  const parts = pattern.split('/');
  // A folder can have brackets in its name, as `[lang]` does.
  const exists = (index: number) => existsSync(resolve(start.realPath, parts.slice(0, index + 1).join('/')));
  const wild = parts.findIndex((part, index) => /[*?]/.test(part) || (/[[{]/.test(part) && !exists(index)));
  const base = (wild < 0 ? parts : [...parts.slice(0, wild), '']).join('/');
  const glob = wild < 0 ? '' : parts.slice(wild).join('/');
  const below = jail.resolve(posix.isAbsolute(base) ? base : posix.join(start.path, base));
  // Models often name the folder twice, in the path and again in the pattern.
  const place = !(await statOf(below.realPath)) && base.startsWith(`${start.path}/`) ? jail.resolve(base) : below;
  if (wild < 0 && !(await statOf(place.realPath))) return { place: start, glob: `**/${posix.normalize(pattern)}` };
  return { place, glob: base && glob !== '*' && glob ? `./${glob}` : glob };
}

async function find(context: FileContext, place: Place, glob: string, reader: ReadContext): Promise<ToolOutput> {
  const stats = await statOf(place.realPath);
  if (!stats) throw new MissingPath(place.path);
  if (!stats.isDirectory()) return { text: place.path, summary: '1 path' };
  if (['', '*', '*/'].includes(glob)) return listFolder(context.jail, place, reader);
  const filter = await globMatcher(glob);
  const { paths, complete } = await findFiles(place.realPath, {
    limit: SEARCH_LIMIT,
    timeoutMs: SEARCH_TIMEOUT_MS,
    signal: reader.signal,
    filter,
  });
  const tracked = trackedButIgnored(context.jail.project, place.realPath).filter(filter);
  const found = (await showPaths(context.jail, place, [...new Set([...paths, ...tracked])], reader)) ?? {
    text: `No files match. ${SKIPPED}`,
    summary: 'no files',
  };
  return complete ? found : { ...found, text: `${found.text}\n[The search stopped early.]` };
}
