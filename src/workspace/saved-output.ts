import { createHash } from 'node:crypto';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { count } from '../core/text.js';
import { statOf } from './files.js';
import type { Place } from './jail.js';
import { isErrorLine } from './output-buffer.js';

const KEEP_MS = 3 * 24 * 3600 * 1000;
const KEEP_FILES = 100;
const NAME = /^lcode-output-[0-9a-f]{8}$/;
/** Longer lines are folded, so that each part of them has a line number to page to. */
const FOLD_CHARS = 400;
const NOTE_CHARS = 170;
const ERROR_LINE_CHARS = 200;

/** Cuts long output down to size, and keeps the whole where `read_file` and `grep` find it under a short name. */
export class SavedOutput {
  private readonly folder: string;
  /** Keeps one project's output from another's model. */
  private readonly prefix: string;

  constructor(stateFolder: string, project: string) {
    this.folder = join(stateFolder, 'output');
    this.prefix = `${shortHash(project)}-`;
  }

  /** The saved output that goes by this name, if it is such a name. */
  placeOf(name: string): Place | undefined {
    const path = basename(name);
    return NAME.test(path) ? { path, realPath: join(this.folder, this.prefix + path) } : undefined;
  }

  /** At most `maxChars`: the start, the end, and the error lines between. */
  async fit(text: string, maxChars: number): Promise<string> {
    if (text.length <= maxChars) return text;
    const room = maxChars - NOTE_CHARS;
    const width = Math.max(20, Math.min(FOLD_CHARS, Math.floor(room / 10)));
    const piece = new RegExp(`.{1,${width}}`, 'gsu');
    const lines = text.split('\n').flatMap((line) => (line.length > width && line.match(piece)) || line);
    const name = await this.save(lines.join('\n')).catch(() => undefined);
    const head = leading(lines, room * 0.25);
    const ending = (chars: number) => leading(lines.slice(head.length).reverse(), chars).reverse();
    const errors = leading(errorLines(lines, head.length, lines.length - ending(room * 0.45).length), room * 0.3);
    const tail = ending(room - sizeOf(head) - sizeOf(errors));
    const paging = name ? ` To see them: read_file path="${name}" offset=${head.length + 1}.` : '';
    const note = `[${count(lines.length - head.length - tail.length, 'line')} left out.${paging}`;
    const middle = errors.length ? [`${note} Errors among them:`, ...errors, ']'] : [`${note}]`];
    return [...head, ...middle, ...tail].join('\n').slice(0, maxChars);
  }

  /** The name follows from the content, so that a repeated command gives a repeated result. */
  async save(text: string): Promise<string> {
    const name = `lcode-output-${shortHash(text)}`;
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFile(join(this.folder, this.prefix + name), text, { mode: 0o600 });
    await this.prune();
    return name;
  }

  private async prune(): Promise<void> {
    const paths = (await readdir(this.folder)).map((name) => join(this.folder, name));
    const files = await Promise.all(paths.map(async (path) => ({ path, at: (await statOf(path))?.mtimeMs ?? 0 })));
    const stale = files.sort((a, b) => b.at - a.at).filter(({ at }, i) => i >= KEEP_FILES || at < Date.now() - KEEP_MS);
    await Promise.all(stale.map(({ path }) => rm(path, { force: true })));
  }
}

/** Numbered, and one of each kind first, so that a thousand like lines do not crowd out the odd one. */
function errorLines(lines: string[], from: number, to: number): string[] {
  const kinds = new Set<string>();
  const [first, repeated]: [string[], string[]] = [[], []];
  for (const [i, line] of lines.slice(from, to).entries()) {
    if (!isErrorLine(line)) continue;
    const kind = line.replace(/\d+/g, '');
    (kinds.has(kind) ? repeated : first).push(`${from + i + 1}|${line.slice(0, ERROR_LINE_CHARS).toWellFormed()}`);
    kinds.add(kind);
  }
  return first.concat(repeated);
}

/** As many lines from the start as fit in `chars`. */
export function leading(lines: string[], chars: number): string[] {
  let used = 0;
  const end = lines.findIndex((line) => {
    used += line.length + 1;
    return used > chars;
  });
  return end < 0 ? lines : lines.slice(0, end);
}

const sizeOf = (lines: string[]) => lines.reduce((sum, line) => sum + line.length + 1, 0);
const shortHash = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 8);
