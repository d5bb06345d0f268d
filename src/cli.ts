#!/usr/bin/env node
import module from 'node:module';
import { join } from 'node:path';
import { userPaths } from './config/paths.js';

// From Node 22, compiled code is kept between runs. That has to be switched on before the code loads.
const node: { enableCompileCache?(folder: string): unknown } = module as object;
node.enableCompileCache?.(join(userPaths().cache, 'compiled'));
await import('./cli/main.js');
