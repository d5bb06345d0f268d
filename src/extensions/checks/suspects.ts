import { isUtf8 } from 'node:buffer';
import { extname } from 'node:path';
import { attempt } from '../../core/errors.js';
import { isTestFile } from '../../core/paths.js';
import type { TestReport } from '../../shell/test-report.js';
import { linesOf } from '../../tools/lines.js';
import type { Definition } from '../../workspace/code/by-indentation.js';
import { definitionsOf, startOfComment } from '../../workspace/code/definitions.js';
import { readText } from '../../workspace/files.js';
import type { Jail, Place } from '../../workspace/jail.js';
import { ripgrep } from '../../workspace/ripgrep.js';

const MAX_SUSPECTS = 5;
const MAX_FILES = 40;
const MAX_NAMES = 20;
/** A name with more definitions than this says little. */
const MAX_NAMESAKES = 2;
const MAX_STATEMENT_LINES = 6;
const CALLED = /\b([A-Za-z_]\w*)\(/g;
const MENTIONED = /\b(?:test_)?([A-Za-z_]\w{2,})/g;
const SEARCH_MS = 2000;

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

export const textOf = ({ file, start, end }: Excerpt): string => file.lines.slice(start, end).join('\n');

/** A function with the comment above it, which often says what it should do. */
export function documented(excerpt: Excerpt): string {
  return textOf({ ...excerpt, start: startOfComment(excerpt.file.lines, excerpt.start) });
}

/**
 * The statement of the test that failed, and the project's functions that the failure runs through: those in its
 * stack, those that the test calls, and those that they call in turn, until `maxChars` are used.
 */
export async function findSuspects(jail: Jail, { frames }: TestReport, maxChars: number) {
  const files = new Map<string, Promise<SourceFile | undefined>>();
  const open = (path: string) => files.get(path) ?? files.set(path, readSource(jail, path)).get(path);
  const opened = await Promise.all(frames.map(async ({ path, line }) => ({ file: await open(path), index: line - 1 })));
  const places = opened.flatMap(({ file, index }) => (file ? [{ file, index }] : []));
  const inTest = places.find(({ file }) => isTestFile(file.place.path));
  const statement = inTest && statementAt(inTest.file, inTest.index);

  const suspects: Excerpt[] = [];
  let room = maxChars;
  const take = (found: Excerpt[]): void => {
    for (const one of found) {
      const isNew = !suspects.some(({ file, start }) => file === one.file && start === one.start);
      if (!isNew || isTestFile(one.file.place.path) || textOf(one).length > room || suspects.length === MAX_SUSPECTS)
        continue;
      suspects.push(one);
      room -= textOf(one).length;
    }
  };
  const calledIn = async (text: string, { place }: SourceFile, pattern = CALLED): Promise<Excerpt[]> => {
    const names = [...new Set(Array.from(text.matchAll(pattern), ([, name = '']) => name))].slice(0, MAX_NAMES);
    const sources = await Promise.all((await filesDefining(jail, names, extname(place.path))).map(open));
    const all = sources.flatMap((file) => file?.definitions.map((one) => ({ ...one, file })) ?? []);
    return names
      .map((name) => all.filter((one) => one.name === name))
      .flatMap((same) => (same.length > MAX_NAMESAKES ? [] : same));
  };

  take(
    places.flatMap(({ file, index }) =>
      file.definitions.filter(({ start, end }) => start <= index && index < end).map((one) => ({ ...one, file })),
    ),
  );
  if (statement) take(await calledIn(textOf(statement), statement.file));
  if (statement && suspects.length === 0) take(await calledIn(linesAbove(statement), statement.file));
  // A test can also take the function as a value, or have it in its name.
  const test = inTest?.file.definitions.find(({ start, end }) => start <= inTest.index && inTest.index < end);
  if (inTest && test && suspects.length === 0)
    take(await calledIn(textOf({ ...test, file: inTest.file }), inTest.file, MENTIONED));
  // The list grows meanwhile.
  for (const suspect of suspects)
    if (suspects.length < MAX_SUSPECTS) take(await calledIn(textOf(suspect), suspect.file));
  return { statement, suspects };
}

export async function readSource(jail: Jail, path: string): Promise<SourceFile | undefined> {
  const place = attempt(() => jail.resolve(path));
  const bytes = place && (await readText(place).catch(() => undefined));
  if (!place || !bytes || !isUtf8(bytes)) return undefined;
  const lines = linesOf(bytes);
  const definitions = (await definitionsOf(place.path, lines)).filter(({ isType }) => !isType);
  return { place, bytes, lines, definitions };
}

async function filesDefining({ project }: Jail, names: string[], extension: string): Promise<string[]> {
  if (names.length === 0) return [];
  const name = `(${names.join('|')})`;
  const pattern = String.raw`\b(def|function\*?|fn|func|const|let|var|\)) ${name}\b|\.${name} = |^\s+((static|async) )*${name} ?\(.*\{`;
  const glob = /^\.[cm]?[jt]sx?$/.test(extension) ? '*.{js,cjs,mjs,jsx,ts,tsx}' : `*${extension}`;
  const paths: string[] = [];
  // A glob would let ignored files in, and a type does not.
  const args = [
    '--files-with-matches',
    '--sort=path',
    `--type-add=own:${glob}`,
    '--type=own',
    `--regexp=${pattern}`,
    '.',
  ];
  const take = (path: string) => isTestFile(path) || paths.push(path) < MAX_FILES;
  await ripgrep(args, { folder: project, timeoutMs: SEARCH_MS, separator: '\0', take });
  return paths;
}

/** From a line to the one that closes its brackets. */
function statementAt(file: SourceFile, start: number): Excerpt {
  let [end, open] = [start, 0];
  do {
    const line = file.lines[end++] ?? '';
    open += line.split(/[([{]/).length - line.split(/[)\]}]/).length;
  } while (open > 0 && end - start < MAX_STATEMENT_LINES);
  return { name: '', file, start, end };
}

/** A test often works out its result first. The nearest lines come first. */
function linesAbove({ file, start }: Excerpt): string {
  return file.lines
    .slice(Math.max(0, start - 2 * MAX_STATEMENT_LINES), start)
    .reverse()
    .join('\n');
}
