import { isAuxiliary, isSourceFile } from '../core/paths.js';
import { count } from '../core/text.js';
import type { ToolOutput } from '../core/tool.js';
import { readText } from '../workspace/files.js';
import { shallowFirst } from '../workspace/list-files.js';
import { leading } from '../workspace/saved-output.js';
import { linesOf } from './lines.js';
import { FOOTER_CHARS } from './listing.js';

export const MAX_MATCHES = 100;
/** Of more matches in several files, the model gets a sample and the counts. */
const MAX_ACROSS_FILES = 40;
const SAMPLE = { lines: 12, linesOfAFile: 2, counts: 12 };
/** So few get a line of context unasked. */
const FEW = 6;
const MAX_CONTEXT_LINES = 30;
const MAX_LINE_CHARS = 250;

interface Hit {
  line: number;
  text: string;
  /** It defines what was searched for. */
  defines: boolean;
}

export interface FileHits {
  total: number;
  /** The first of them, and all definitions. */
  lines: Hit[];
}

export interface NamedHits extends FileHits {
  name: string;
  realPath: string;
}

interface View {
  complete: boolean;
  /** Lines of context, if the model has asked. */
  around?: number;
  maxChars: number;
}

/** Definitions first, then the project's own source, and always the total. */
export async function showHits(found: NamedHits[], { complete, around, maxChars }: View): Promise<ToolOutput> {
  const files = found.toSorted((a, b) => rankOf(a) - rankOf(b) || b.total - a.total || shallowFirst(a.name, b.name));
  const total = files.reduce((sum, file) => sum + file.total, 0);
  const isSample = files.length > 1 && total > MAX_ACROSS_FILES;
  const context = Math.min(MAX_CONTEXT_LINES, Math.max(0, around ?? (total <= FEW ? 1 : 0)));
  const rows: string[] = [];
  let left = isSample ? SAMPLE.lines : MAX_MATCHES;
  for (const file of files) {
    const best = file.lines.toSorted((a, b) => Number(b.defines) - Number(a.defines));
    const hits = best.slice(0, Math.min(left, isSample ? SAMPLE.linesOfAFile : MAX_MATCHES));
    if (hits.length > 0) rows.push(...(await rowsOf(file, hits, context)));
    left -= hits.length;
  }
  const counts = files.slice(0, SAMPLE.counts).map(({ name, total }) => `${name} ${total}`);
  const byFile = isSample
    ? [`By file: ${leading(counts, maxChars / 4).join(', ')}${files.length > SAMPLE.counts ? ', …' : ''}`]
    : [];
  const shown = leading(rows, maxChars - FOOTER_CHARS - byFile.join().length);
  const isPart = isSample || total > MAX_MATCHES || shown.length < rows.length;
  const summary = `${complete ? '' : 'at least '}${count(total, 'match', 'matches')} in ${count(files.length, 'file')}`;
  const more =
    isPart || !complete ? '. There are more matches than shown: narrow the pattern, the path or the glob.' : '';
  return { text: [...shown, ...byFile, `[${summary}${more}]`].join('\n'), summary };
}

function rankOf({ name, lines }: NamedHits): number {
  const kind = !isSourceFile(name) ? 2 : isAuxiliary(name) ? 1 : 0;
  return 2 * kind + Number(!lines.some(({ defines }) => defines));
}

/** In grep's own form: a colon after the number of a match, and a hyphen after that of its context. */
async function rowsOf({ name, realPath }: NamedHits, hits: Hit[], context: number): Promise<string[]> {
  const bytes = context > 0 ? await readText({ path: name, realPath }).catch(() => undefined) : undefined;
  const lines = bytes ? linesOf(bytes) : [];
  const rows = new Map<number, string>();
  for (const { line } of hits) {
    for (let near = line - context; near <= line + context; near++) {
      const text = lines[near - 1];
      if (text?.trim()) rows.set(near, `${name}-${near}-${text.slice(0, MAX_LINE_CHARS).toWellFormed()}`);
    }
  }
  for (const { line, text } of hits) rows.set(line, `${name}:${line}:${text}`);
  return [...rows].sort(([a], [b]) => a - b).map(([, row]) => row);
}
