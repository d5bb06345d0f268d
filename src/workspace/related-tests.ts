import { posix } from 'node:path';
import { isTestFile } from '../core/paths.js';
import { listFiles } from './list-files.js';
import { pathWord } from './test-command.js';

const MAX_FILES = 10;
const TAKES_FILES = /^(?!cd )(?:.* -m (?:pytest -q|unittest)|node --test|(?:pnpm|yarn|bun run) test)$/;

/** `parser` for parser.py, test_parser.py and parser.spec.ts. */
const subjectOf = (path: string): string =>
  posix.basename(path).replace(/^test[_-]|(?:[._-](?:test|spec))?\.\w+$/g, '');

/** A test command, narrowed to the test files that are named for the changed ones. Nothing if there are none, or it cannot be. */
export async function relatedTestCommand(project: string, command: string, changed: string[]) {
  const subjects = new Set(changed.map(subjectOf));
  const filter = (path: string) =>
    isTestFile(path) && /\.(py|[cm]?[jt]sx?|go)$/.test(path) && subjects.has(subjectOf(path));
  const files = await listFiles(project, { limit: MAX_FILES, timeoutMs: 1000, filter });
  return files.length > 0 ? withTests(command, files) : undefined;
}

/** A test command, narrowed to these test files, or to unittest's dotted names. Nothing if it cannot be. */
export function withTests(command: string, files: string[]): string | undefined {
  const paths = files.map(pathWord).join(' ');
  if (command === 'npm test') return `npm test -- ${paths}`;
  if (command !== 'go test ./...') return TAKES_FILES.test(command) ? `${command} ${paths}` : undefined;
  const packages = new Set(files.map((path) => pathWord(`${posix.dirname(path)}/`).replace(/^\w/, './$&')));
  return `go test ${[...packages].join(' ')}`;
}
