import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { quickStart } from './quick-start.js';

const { version, dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

// Imported but never called: React's developer tools by Ink, and pictures by marked-terminal.
const withoutUnused = {
  name: 'without-unused',
  setup(bundler) {
    bundler.onResolve({ filter: /^(react-devtools-core|terminal-image)$/ }, ({ path }) => ({
      path,
      namespace: 'empty',
    }));
    bundler.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: 'export default {}' }));
  },
};

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: { cli: 'src/cli.ts', keeper: 'src/provision/keeper.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  legalComments: 'external',
  external: Object.keys(dependencies),
  define: {
    'process.env.NODE_ENV': '"production"',

    LCODE_VERSION: JSON.stringify(version),
  },
  // Bundled CommonJS packages still require Node's own modules.
  banner: {
    js: "import{createRequire as createBundleRequire}from'node:module';const require=createBundleRequire(import.meta.url);",
  },
  plugins: [quickStart, withoutUnused],
  logLevel: 'warning',
});
