import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../core/errors.js';
import { count } from '../core/text.js';
import type { ReadContext, ToolOutput } from '../core/tool.js';
import type { Jail, Place } from '../workspace/jail.js';
import { listFiles } from '../workspace/list-files.js';
import { CLUTTER } from '../workspace/ripgrep.js';

export const SEARCH_TIMEOUT_MS = 20_000;
export const SEARCH_LIMIT = 20_000;
/** As in the route folder `(shop)`, and not in `@(a|b)`. */
const PLAIN_PARENTHESES = /(?<![@!?*+\\])\(([^()|]*)\)/g;
const MAX_PATHS = 200;
/** Kept free for the line that says how to get more. */
export const FOOTER_CHARS = 200;

export const SKIPPED = 'Ignored files and folders such as node_modules were skipped: to search one, give it as path.';

/** A search covers many files, and the user's rules hold for each. */
export async function mayRead({ permit }: ReadContext, realPath: string, nameOnly = false): Promise<boolean> {
  try {
    await permit({ kind: 'read', realPath, nameOnly });
    return true;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

/** Tests a relative path. A pattern with no slash matches a name at any depth. */
export async function globMatcher(pattern: string): Promise<(path: string) => boolean> {
  const { default: picomatch } = await import('picomatch');
  const matches = picomatch(pattern.replace(PLAIN_PARENTHESES, '\\($1\\)'), {
    dot: true,
    basename: !pattern.includes('/'),
  });
  return (path) => matches(path);
}

/** A folder's own entries: folders first, and no ignored files. */
export async function listFolder(jail: Jail, folder: Place, reader: ReadContext): Promise<ToolOutput> {
  const files = await listFiles(folder.realPath, { limit: SEARCH_LIMIT, depth: 1, signal: reader.signal });
  const entries = await readdir(folder.realPath, { withFileTypes: true });
  const others = entries
    .filter((entry) => !entry.isFile() && !CLUTTER.includes(entry.name))
    .map((entry) => entry.name + (entry.isDirectory() ? '/' : ''));
  const listed = await showPaths(jail, folder, [...others.sort(), ...files], reader);
  return listed ?? { text: `${folder.path} is an empty folder.`, summary: 'empty' };
}

/** As many of a folder's paths as may be read and have room; nothing if there are none. */
export async function showPaths(
  jail: Jail,
  folder: Place,
  paths: string[],
  reader: ReadContext,
): Promise<ToolOutput | undefined> {
  const shown: string[] = [];
  let room = reader.maxChars - FOOTER_CHARS;
  for (const path of paths) {
    const realPath = join(folder.realPath, path);
    if (!(await mayRead(reader, realPath.replace(/[\\/]$/, ''), true))) continue;
    const line = jail.placeOf(realPath).path.replace(/\/?$/, path.endsWith('/') ? '/' : '');
    room -= line.length + 1;
    if (room < 0 || shown.length === MAX_PATHS) {
      const text = [...shown, '[There are more. Narrow the pattern or the path.]'].join('\n');
      return { text, summary: `over ${count(shown.length, 'path')}` };
    }
    shown.push(line);
  }
  return shown.length ? { text: shown.join('\n'), summary: count(shown.length, 'path') } : undefined;
}
