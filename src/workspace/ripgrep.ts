import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { repositoryOf } from '../core/repository.js';

/** Folders that hold nobody's source, even in a project with no .gitignore. */
export const CLUTTER = [
  '.git',
  '.hg',
  '.svn',
  '.lcode',
  'node_modules',
  '.venv',
  'venv',
  '__pycache__',
  '.pytest_cache',
];

export interface RipgrepOptions {
  folder: string;
  timeoutMs: number;
  /** What ends a record of the output. */
  separator: '\n' | '\0';
  signal?: AbortSignal;
  /** Takes one record, and says whether it wants more. */
  take(record: string): boolean;
}

/** Runs ripgrep over the files that are not ignored. It follows no links. */
export async function ripgrep(
  args: string[],
  options: RipgrepOptions,
): Promise<{ complete: boolean; complaint: string }> {
  const { folder, timeoutMs, separator, signal, take } = options;
  const { rgPath } = await import('@vscode/ripgrep');
  const common = ['--no-config', '--hidden', '--null', '--path-separator=/', `--glob=!{${CLUTTER.join(',')}}`];
  // Inside a repository, this flag would let in the ignore files above its root.
  if (!repositoryOf(folder)) common.push('--no-require-git');
  const child = spawn(rgPath, [...common, ...args], {
    cwd: folder,
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: timeoutMs,
    signal,
    windowsHide: true,
  });
  let [rest, complaint] = ['', ''];
  child.stderr.on('data', (chunk) => {
    if (complaint.length < 4096) complaint += chunk;
  });
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    const records = (rest + chunk).split(separator);
    rest = records.pop() ?? '';
    if (records.every(take)) return;
    child.kill();
    child.stdout.destroy();
  });
  await once(child, 'close');
  return { complete: child.stdout.readableEnded && child.signalCode === null, complaint };
}
