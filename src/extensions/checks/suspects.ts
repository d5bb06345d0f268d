import { extname } from 'node:path';
import { isTestFile } from '../../core/paths.js';
import type { Jail } from '../../workspace/jail.js';
import { ripgrep } from '../../workspace/ripgrep.js';
import {
  type Excerpt,
  functionsAround,
  type OpenSource,
  type SourceFile,
  type SourceLine,
  textOf,
} from './source-file.js';

const MAX_SUSPECTS = 5;
/** Of the lines that a trace has singled out, so many bring their functions along. */
const MAX_LEADING_LINES = 3;
const MAX_FILES = 40;
const MAX_NAMES = 20;
/** A name with more definitions than this says little. */
const MAX_NAMESAKES = 2;
const MAX_STATEMENT_LINES = 6;
const CALLED = /\b([A-Za-z_]\w*)\(/g;
const MENTIONED = /\b(?:test_)?([A-Za-z_]\w{2,})/g;
const SEARCH_MS = 2000;

interface Search {
  jail: Jail;
  open: OpenSource;
  /** The innermost first. */
  stack: readonly SourceLine[];
  /** The most suspicious first. None unless a trace has told the failing tests from passing ones. */
  traced: readonly SourceLine[];
  maxChars: number;
}

/**
 * The statement of the test that failed, and the functions around the traced lines. With no trace, those in the
 * stack, those that the test calls, and those that they call in turn, until `maxChars` are used.
 */
export async function findSuspects({ jail, open, stack, traced, maxChars }: Search) {
  const inTest = stack.find(({ file }) => isTestFile(file.place.path));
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

  if (traced.length > 0) {
    take(traced.slice(0, 1).flatMap(functionsAround));
    // The first is often the one, and the model has to read them all.
    room -= maxChars / 2;
    take(traced.slice(1, MAX_LEADING_LINES).flatMap(functionsAround));
    return { statement, suspects };
  }
  take(stack.flatMap(functionsAround));
  if (statement) take(await calledIn(textOf(statement), statement.file));
  if (statement && suspects.length === 0) take(await calledIn(linesAbove(statement), statement.file));
  // A test can also take the function as a value, or have it in its name.
  const [test] = inTest ? functionsAround(inTest) : [];
  if (test && suspects.length === 0) take(await calledIn(textOf(test), test.file, MENTIONED));
  // The list grows meanwhile.
  for (const suspect of suspects)
    if (suspects.length < MAX_SUSPECTS) take(await calledIn(textOf(suspect), suspect.file));
  return { statement, suspects };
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
