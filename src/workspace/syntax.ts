import { existsSync } from 'node:fs';
import { basename, delimiter, extname, join, parse, resolve } from 'node:path';
import type { ParserOptions, ParserPlugin } from '@babel/parser';
import { execa } from 'execa';
import { messageOf } from '../core/errors.js';
import { isWithin } from '../core/paths.js';
import { PLAIN } from '../core/processes.js';
import { oneLine } from '../core/text.js';
import { withTree } from './code/parser.js';
import { realPath } from './disk.js';
import { commandEnvironment } from './shell.js';

export interface SyntaxFault {
  message: string;
  line?: number;
}

type Check = (file: {
  project: string;
  path: string;
  bytes: Uint8Array;
  text: string;
}) => Promise<SyntaxFault | undefined>;

const MAX_BYTES = 1_000_000;
const JSON_WITH_COMMENTS = /(^|\/)([tj]sconfig[^/]*|\.eslintrc|devcontainer|deno|\.vscode\/[^/]*)\.json$|\.jsonc$/i;

/** The first syntax error in a file of a known language. It only parses: nothing of the project is run. */
export async function findSyntaxFault(
  project: string,
  path: string,
  bytes: Uint8Array,
): Promise<SyntaxFault | undefined> {
  const check = CHECKS.find(([extensions]) => extensions.test(extname(path)))?.[1];
  if (!check || bytes.length > MAX_BYTES) return undefined;
  const text = new TextDecoder().decode(bytes);
  return text.trim() ? check({ project, path, bytes, text }) : undefined;
}

const PYTHON_CHECK = `import sys
try: compile(sys.stdin.buffer.read(), '', 'exec')
except SyntaxError as e: print(e.lineno or 0, e.msg)`;

/** Isolated, and started away from the project, so that no module or version file of its own is loaded. */
const checkPython: Check = async ({ project, bytes }) => {
  const python = findPython(project);
  if (!python) return undefined;
  const env = commandEnvironment(process.env);
  const options = { ...PLAIN, cwd: parse(project).root, env, input: bytes, timeout: 10_000 };
  const { stdout: report } = await execa(python, ['-I', '-S', '-c', PYTHON_CHECK], options);
  const [, line, message] = /^(\d+) (.+)/.exec(report) ?? [];
  return message ? { message, line: Number(line) || undefined } : undefined;
};

/** The project's own version knows its syntax best, but only an interpreter that lies outside the project is run. */
function findPython(project: string): string | undefined {
  const name = process.platform === 'win32' ? 'python.exe' : 'python3';
  return ['.venv/bin', 'venv/bin', ...(process.env.PATH ?? '').split(delimiter)]
    .map((folder) => join(realPath(resolve(project, folder)), name))
    .map((path) => (isWithin(project, path) ? realPath(path) : path))
    .find((path) => basename(path).startsWith('python') && existsSync(path) && !isWithin(project, realPath(path)));
}

const checkScript: Check = async ({ text, path }) => {
  const babel = await import('@babel/parser');
  const typescript: ParserPlugin = ['typescript', { dts: /\.d\.[cm]?ts$/i.test(path) }];
  const dialect: ParserPlugin[] = /\.[cm]?ts$/i.test(path)
    ? [typescript]
    : [/tsx$/i.test(path) ? typescript : 'flow', 'jsx'];
  const faultWith = (decorators: ParserPlugin) => {
    const options: ParserOptions = {
      sourceType: 'unambiguous',
      allowReturnOutsideFunction: true,
      allowUndeclaredExports: true,
      plugins: [...dialect, decorators, 'decoratorAutoAccessors', 'deprecatedImportAssert'],
    };
    return faultOf(() => babel.parse(text, options));
  };
  return faultWith('decorators') && faultWith('decorators-legacy');
};

const checkJson: Check = async ({ text, path }) => {
  const strict = faultOf(() => JSON.parse(text));
  if (!strict) return undefined;
  // As JavaScript, it may have comments and trailing commas, and its errors have line numbers.
  const { parseExpression } = await import('@babel/parser');
  const lenient = faultOf(() => parseExpression(text));
  if (lenient || JSON_WITH_COMMENTS.test(path)) return lenient;
  const position = /at position (\d+)/.exec(strict.message)?.[1];
  return { ...strict, line: position ? text.slice(0, Number(position)).split('\n').length : undefined };
};

const checkToml: Check = async ({ text }) => {
  const toml = await import('smol-toml');
  return faultOf(() => toml.parse(text, { integersAsBigInt: true }));
};

/** For languages with no exact parser at hand. It finds what is unbalanced or missing, and little else. */
const checkByGrammar: Check = ({ path, text }) =>
  withTree(path, text, (root) => {
    let node = root;
    for (
      let inner: typeof root | null | undefined = root;
      inner;
      inner = node.children.find((child) => child?.hasError)
    )
      node = inner;
    const message = node.isMissing ? `${node.type} is missing` : `unexpected ${oneLine(node.text, 40)}`;
    return root.hasError ? { message, line: node.startPosition.row + 1 } : undefined;
  });

const CHECKS: [RegExp, Check][] = [
  [/^\.pyi?$/i, checkPython],
  [/^\.([cm]?[jt]s|[jt]sx)$/i, checkScript],
  [/^\.(jsonc?|ipynb)$/i, checkJson],
  [/^\.toml$/i, checkToml],
  [/^\.(go|rs|java)$/i, checkByGrammar],
];

function faultOf(parseIt: () => unknown): SyntaxFault | undefined {
  try {
    parseIt();
    return undefined;
  } catch (error) {
    // Nesting too deep for the parser says nothing about the file.
    if (error instanceof RangeError) return undefined;
    const { loc, line } = error as { loc?: { line: number }; line?: number };
    const [message = ''] = messageOf(error).split('\n');
    return { message: message.replace(/\.? \(\d+:\d+\)$/, ''), line: loc?.line ?? line };
  }
}
