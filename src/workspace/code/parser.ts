import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { extname } from 'node:path';
import type { Node, Parser } from '@vscode/tree-sitter-wasm';
import { packageFile } from '../../storage/package-file.js';

const MAX_CHARS = 1_000_000;
/** By extension. The build copies each grammar to `dist/grammars`. */
const GRAMMARS: [RegExp, string][] = [
  [/^\.pyi?$/i, 'python'],
  [/^\.([cm]?js|jsx)$/i, 'javascript'],
  [/^\.[cm]?ts$/i, 'typescript'],
  [/^\.tsx$/i, 'tsx'],
  [/^\.go$/i, 'go'],
  [/^\.rs$/i, 'rust'],
  [/^\.java$/i, 'java'],
];

const parsers = new Map<string, Promise<Parser>>();
let runtime: ReturnType<typeof loadRuntime> | undefined;

/** Its loader looks for its WebAssembly beside itself, so it is not part of the bundle. */
async function loadRuntime() {
  const treeSitter: typeof import('@vscode/tree-sitter-wasm') = createRequire(import.meta.url)(
    packageFile('dist/grammars/tree-sitter.js'),
  );
  await treeSitter.Parser.init();
  return treeSitter;
}

async function loadParser(grammar: string): Promise<Parser> {
  runtime ??= loadRuntime();
  const { Language, Parser } = await runtime;
  return new Parser().setLanguage(
    await Language.load(readFileSync(packageFile(`dist/grammars/tree-sitter-${grammar}.wasm`))),
  );
}

/** What `read` makes of a file's syntax tree. Nothing for a language with no grammar here, or a huge file. */
export async function withTree<T>(path: string, text: string, read: (root: Node) => T): Promise<T | undefined> {
  const grammar = GRAMMARS.find(([extensions]) => extensions.test(extname(path)))?.[1];
  if (!grammar || text.length > MAX_CHARS) return undefined;
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  const tree = (await parser).parse(text);
  try {
    return tree ? read(tree.rootNode) : undefined;
  } finally {
    tree?.delete();
  }
}
