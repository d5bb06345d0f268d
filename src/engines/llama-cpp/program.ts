import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import which from 'which';
import type { Config } from '../../config/load.js';
import { UserError } from '../../core/errors.js';
import { findOllama } from '../ollama/server/install.js';

/** The llama-server on the PATH, or else the one that Ollama ships since 0.30. */
export function findProgram({ env, paths }: Config): string | undefined {
  const { platform, arch } = process;
  const onPath = which.sync('llama-server', { path: env.PATH ?? env.Path, nothrow: true });
  if (onPath) return resolve(onPath);
  const ollama = findOllama({ platform, arch, env, data: paths.data, cache: paths.cache });
  const file = platform === 'win32' ? 'llama-server.exe' : 'llama-server';
  const places = ollama
    ? ['.', 'lib/ollama', '../lib/ollama'].map((way) => join(dirname(realpathSync(ollama)), way))
    : [];
  return places.map((place) => join(place, file)).find(existsSync);
}

export function requireProgram(config: Config): string {
  const program = findProgram(config);
  if (program) return program;
  throw new UserError(
    'llama-server is not on the PATH. Install llama.cpp (`brew install llama.cpp`, `winget install llama.cpp`) or a current Ollama, which ships it.',
  );
}
