import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { UserError } from '../core/errors.js';

/** On Windows, `bash` is seldom on the PATH, or else is the launcher of WSL. Git's lies beside Git. */
export function bashProgram(env: NodeJS.ProcessEnv, platform = process.platform): string {
  if (platform !== 'win32') return 'bash';
  const gits = which.sync('git.exe', { path: env.PATH ?? env.Path, all: true, nothrow: true }) ?? [];
  const roots = [
    ...gits.flatMap((git) => ['..', '../..'].map((up) => join(dirname(git), up))),
    join(env.ProgramFiles ?? '/', 'Git'),
  ];
  const bash = roots.map((root) => join(root, 'bin', 'bash.exe')).find(existsSync);
  if (!bash) throw new UserError('Commands need bash. Install Git for Windows, or run lcode under WSL.');
  return bash;
}
