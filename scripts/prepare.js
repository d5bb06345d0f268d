// A global install from a git URL or a folder runs this with no development packages in place.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
  execSync('npm ci --include=dev --ignore-scripts --global=false --prefix .', { stdio: ['ignore', 2, 2] });
}
await import('./build.js');
