import { isUtf8 } from 'node:buffer';
import { attempt } from '../../core/errors.js';
import { linesOf } from '../../tools/lines.js';
import type { Definition } from '../../workspace/code/by-indentation.js';
import { definitionsOf, startOfComment } from '../../workspace/code/definitions.js';
import { readText } from '../../workspace/files.js';
import type { Jail, Place } from '../../workspace/jail.js';

export interface SourceFile {
  place: Place;
  bytes: Buffer;
  lines: string[];
  definitions: Definition[];
}

/** Some lines of a file: a function, or a test's statement. */
export interface Excerpt extends Definition {
  file: SourceFile;
}

export interface SourceLine {
  file: SourceFile;
  /** Counted from 0. */
  index: number;
}

export type OpenSource = (path: string) => Promise<SourceFile | undefined>;

export const textOf = ({ file, start, end }: Excerpt): string => file.lines.slice(start, end).join('\n');

export const textAt = ({ file, index }: SourceLine): string => file.lines[index] ?? '';

/** A function with the comment above it, which often says what it should do. */
export function documented(excerpt: Excerpt): string {
  return textOf({ ...excerpt, start: startOfComment(excerpt.file.lines, excerpt.start) });
}

/** The code of a line in this file's language, without its indentation, and the comment that follows it. */
export function splitComment(text: string, { place }: SourceFile): { code: string; comment: string } {
  const unquoted = text.replace(/(["'`]).*?\1/g, (quoted) => '_'.repeat(quoted.length));
  const start = unquoted.search(/\.(py|rb)$/.test(place.path) ? /\s*#|$/ : /(?:^|\s+)\/\/|$/);
  return { code: text.slice(0, start).trim(), comment: text.slice(start) };
}

export function functionsAround({ file, index }: SourceLine): Excerpt[] {
  return file.definitions.filter(({ start, end }) => start <= index && index < end).map((one) => ({ ...one, file }));
}

export async function readSource(jail: Jail, path: string): Promise<SourceFile | undefined> {
  const place = attempt(() => jail.resolve(path));
  const bytes = place && (await readText(place).catch(() => undefined));
  if (!place || !bytes || !isUtf8(bytes)) return undefined;
  const lines = linesOf(bytes);
  const definitions = (await definitionsOf(place.path, lines)).filter(({ isType }) => !isType);
  return { place, bytes, lines, definitions };
}

/** Reads each file once, so that two excerpts of a file have the same `file`. */
export function sourcesIn(jail: Jail): OpenSource {
  const files = new Map<string, Promise<SourceFile | undefined>>();
  return async (path) => files.get(path) ?? files.set(path, readSource(jail, path)).get(path);
}

/** The lines at these places, counted from 1, in the files that can be read. */
export async function linesAt<T extends { path: string; line: number }>(
  open: OpenSource,
  places: readonly T[],
): Promise<(T & SourceLine)[]> {
  const files = await Promise.all(places.map(({ path }) => open(path)));
  return places.flatMap((place, at) => (files[at] ? [{ ...place, file: files[at], index: place.line - 1 }] : []));
}
