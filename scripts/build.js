import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { execaSync } from 'execa';
import { adaptLibraries } from './adapt-libraries.js';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

// CommonJS, because Node can keep the compiled code of a script, but not of a module.
function bundle(entryPoints, define, plugins) {
  return build({
    entryPoints,
    outdir: 'dist',
    bundle: true,
    minify: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    supported: { 'dynamic-import': false },
    legalComments: 'external',
    define: { 'process.env.NODE_ENV': '"production"', 'import.meta.url': 'bundleUrl', ...define },
    banner: { js: "'use strict';const bundleUrl=require('node:url').pathToFileURL(__filename).href;" },
    plugins,
    logLevel: 'warning',
  });
}

/** One character beyond ASCII would double the text's size in memory. esbuild escapes all but those in patterns. */
function asAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Large, and seldom needed. In the main bundle, they would be read at every start. */
const APART = ['emphasize', 'emojilib', 'undici', '@huggingface/gguf', 'turndown'];
const fileOf = (library) => `libraries/${library.replace(/\W/g, '')}`;
const keepApart = {
  name: 'keep-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[^.]/ }, ({ path }) =>
      APART.includes(path) ? { path: `./${fileOf(path)}.js`, external: true } : undefined,
    ),
};

rmSync('dist', { recursive: true, force: true });
await bundle({ main: 'src/cli/main.ts' }, { LCODE_VERSION: JSON.stringify(version) }, [adaptLibraries(), keepApart]);
await bundle(Object.fromEntries(APART.map((library) => [fileOf(library), library])));
// Wrapped here, as that would copy it at each start.
const main = `(function(module,require,__filename){${asAscii(readFileSync('dist/main.js', 'utf8'))}})`;
writeFileSync('dist/main.js', main);

const digest = createHash('sha256').update(main).digest('hex').slice(0, 16);
await bundle(
  {
    cli: 'src/cli.ts',
    library: 'src/library.ts',
    keeper: 'src/engines/managed/keeper.ts',
    indexer: 'src/extensions/likely-files/indexer.ts',
  },
  { LCODE_BUILD: JSON.stringify(digest) },
);
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');

const grammars = ['python', 'javascript', 'typescript', 'tsx', 'go', 'rust', 'java'].map((name) => `-${name}.wasm`);
for (const file of ['.js', '.wasm', ...grammars].map((ending) => `tree-sitter${ending}`)) {
  cpSync(`node_modules/@vscode/tree-sitter-wasm/wasm/${file}`, `dist/grammars/${file}`);
}

// The library's types. Those that it exports all come from core/.
execaSync('tsc', ['--project', 'tsconfig.types.json'], { preferLocal: true });
for (const name of readdirSync('dist/types')) {
  if (name !== 'index.d.ts' && name !== 'core') rmSync(`dist/types/${name}`, { recursive: true });
}
