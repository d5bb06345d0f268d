import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import which from 'which';
import type { Config } from '../../config/load.js';
import { attempt } from '../../core/errors.js';

export interface Language {
  name: string;
  files: RegExp;
  /** Without one of these at the project's root, a server would only guess. */
  markers?: string[];
  /** Command lines, the best first. */
  servers: string[];
}

export const LANGUAGES: Language[] = [
  { name: 'python', files: /\.pyi?$/i, servers: ['pyright-langserver --stdio', 'basedpyright-langserver --stdio'] },
  {
    name: 'typescript',
    files: /\.[cm]?[jt]sx?$/i,
    markers: ['tsconfig.json', 'jsconfig.json'],
    servers: ['tsc --lsp --stdio', 'typescript-language-server --stdio'],
  },
  { name: 'go', files: /\.go$/i, markers: ['go.mod', 'go.work'], servers: ['gopls'] },
  { name: 'rust', files: /\.rs$/i, markers: ['Cargo.toml'], servers: ['rust-analyzer'] },
];

/** The command line of a server that is installed, in the project or on the PATH. */
export function findServer({ markers, servers }: Language, { project, env }: Config): string[] | undefined {
  if (markers && !markers.some((name) => existsSync(join(project, name)))) return undefined;
  const path = [
    ...['node_modules/.bin', '.venv/bin', 'venv/bin'].map((folder) => join(project, folder)),
    env.PATH,
  ].join(delimiter);
  for (const [name = '', ...args] of servers.map((line) => line.split(' '))) {
    const program = which.sync(name, { path, nothrow: true });
    if (program && (name !== 'tsc' || hasOwnServer(program))) return [program, ...args];
  }
  return undefined;
}

/** TypeScript has one since version 7. */
function hasOwnServer(tsc: string): boolean {
  const version = attempt(
    () => JSON.parse(readFileSync(join(realpathSync(tsc), '../../package.json'), 'utf8')).version,
  );
  return Number.parseInt(version, 10) >= 7;
}
