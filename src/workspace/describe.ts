import { readdir } from 'node:fs/promises';
import { isAuxiliary, isSourceFile } from '../core/paths.js';
import { count } from '../core/text.js';
import { findFiles } from './list-files.js';
import { CLUTTER } from './ripgrep.js';

const LAYOUT_CHARS = 420;
const SOURCE_LAYOUT_CHARS = 700;
const MAX_FILES = 20_000;

/** The same project gives the same text, so that a new session finds its prompt in the server's cache. */
export async function describeLayout(project: string, paths: string[] | undefined): Promise<string> {
  return layoutOf(paths ?? (await topLevel(project)));
}

const isVisible = (path: string) => !/(^|\/)\.|\p{Cc}/u.test(path);

/** The files of the first four levels. Nothing for a huge tree, since which files a cut-off walk has met is chance. */
export async function surveyFiles(project: string): Promise<string[] | undefined> {
  const { paths, complete } = await findFiles(project, {
    limit: MAX_FILES,
    depth: 4,
    timeoutMs: 1000,
    filter: isVisible,
  });
  return complete ? paths : undefined;
}

async function topLevel(project: string): Promise<string[]> {
  const entries = await readdir(project, { withFileTypes: true }).catch(() => []);
  return entries
    .filter(({ name }) => isVisible(name) && !CLUTTER.includes(name))
    .map((entry) => entry.name + (entry.isDirectory() ? '/' : ''));
}

/** Starts from the top level, and opens folders while there is room: all of the source first, and of each kind the smallest. */
function layoutOf(paths: string[]): string {
  const top = childrenOf('', paths);
  if (lengthOf(top) > LAYOUT_CHARS) return abridged(top);
  const shown = new Set(top);
  const closed = (names: string[]) =>
    names.filter(isFolderName).map((folder) => {
      const inside = paths.filter((path) => path.startsWith(folder));
      const children = childrenOf(folder, inside);
      const isSource = !isAuxiliary(folder) && inside.some(isSourceFile);
      return {
        folder,
        children,
        isSource,
        rank: (isSource ? 0 : 1e9) + folder.split('/').length * 1e6 + lengthOf(children),
      };
    });
  for (const queue = closed(top); queue.length > 0; ) {
    const { folder, children, isSource } = queue.sort((a, b) => b.rank - a.rank).pop() as (typeof queue)[number];
    const room = isSource ? SOURCE_LAYOUT_CHARS : LAYOUT_CHARS;
    if (!children.length || lengthOf([...shown, ...children]) - folder.length > room) continue;
    shown.delete(folder);
    for (const child of children) shown.add(child);
    queue.push(...closed(children));
  }
  return inLine([...shown].sort());
}

function abridged(names: string[]): string {
  const kept: string[] = [];
  for (const name of names.toSorted((a, b) => Number(isFolderName(b)) - Number(isFolderName(a)))) {
    if (lengthOf([...kept, name]) > LAYOUT_CHARS) break;
    kept.push(name);
  }
  return `${inLine(kept)} (and ${count(names.length - kept.length, 'other')})`;
}

function childrenOf(folder: string, paths: string[]): string[] {
  const inside = paths.filter((path) => path.startsWith(folder) && path !== folder);
  return [...new Set(inside.map((path) => path.slice(0, path.indexOf('/', folder.length) + 1 || undefined)))].sort();
}

const inLine = (names: string[]) => names.map((name) => (name.includes(' ') ? `"${name}"` : name)).join(' ');
const isFolderName = (name: string) => name.endsWith('/');
const lengthOf = (names: string[]) => names.reduce((sum, name) => sum + Buffer.byteLength(name) + 1, 0);
