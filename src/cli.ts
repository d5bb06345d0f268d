#!/usr/bin/env node
import { join } from 'node:path';
import { loadCompiled } from './cli/compiled-code.js';
import { userPaths } from './config/paths.js';
import { packageFile } from './storage/package-file.js';

// `-p` has its own, so that it need not load the REPL's code. A wrong guess only costs time.
const frontend = process.argv.includes('-p') || process.argv.includes('--print') ? 'print' : 'repl';
const { exports, keep } = loadCompiled<typeof import('./cli/main.js')>({
  file: packageFile('dist/main.js'),
  build: LCODE_BUILD,
  cache: join(userPaths().cache, `compiled-${frontend}`),
});
void exports.main({ afterSession: keep });
