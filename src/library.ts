// The package's entry. It loads the one bundle that the command runs too.
import { join } from 'node:path';
import { loadCompiled } from './cli/compiled-code.js';
import { userPaths } from './config/paths.js';
import type * as library from './index.js';
import { packageFile } from './storage/package-file.js';

const { exports: bundle } = loadCompiled<typeof import('./cli/main.js')>({
  file: packageFile('dist/main.js'),
  build: LCODE_BUILD,
  cache: join(userPaths().cache, 'compiled-print'),
});

export const createSession: typeof library.createSession = async (options) =>
  (await bundle.library()).createSession(options);
