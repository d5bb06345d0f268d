#!/usr/bin/env node
import { join } from 'node:path';
import { loadCompiled } from './cli/compiled-code.js';
import { userPaths } from './config/paths.js';
import { packageFile } from './storage/package-file.js';

// Each frontend has its own, so that it need not load the others' code. A wrong guess only costs time.
const prints = process.argv.includes('-p') || process.argv.includes('--print');
const frontend = process.argv[2] === 'acp' ? 'acp' : prints ? 'print' : 'repl';
const { exports, keep } = loadCompiled<typeof import('./cli/main.js')>({
  file: packageFile('dist/main.js'),
  build: LCODE_BUILD,
  cache: join(userPaths().cache, `compiled-${frontend}`),
});
void exports.main({ afterSession: keep });
