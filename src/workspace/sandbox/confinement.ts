import { execaSync } from 'execa';
import { PLAIN } from '../../core/processes.js';
import { oneLine } from '../../core/text.js';
import { runGit } from '../git.js';

/** What a sandbox lets its commands reach. Paths are absolute; the innermost one that holds a file decides. */
export interface Confinement {
  /** Writable but for what runs or grants things, and where commands start. */
  root: string;
  /** More folders like the root. */
  writable?: string[];
  /** Besides the system's programs and the user's toolchains. */
  readable?: string[];
  /** Unreadable, even inside one of the others. */
  hidden?: string[];
  network?: boolean;
  /** The user's environment, which says where the home folder and the toolchains are. */
  env: NodeJS.ProcessEnv;
}

export interface Mount {
  path: string;
  access: 'write' | 'read' | 'none';
}

/** Outer paths first, and of equal ones the stricter last, so that a later mount always overrides an earlier one. */
export function inOrder(mounts: Record<Mount['access'], string[]>): Mount[] {
  return (['write', 'read', 'none'] as const)
    .flatMap((access) => [...new Set(mounts[access])].map((path) => ({ path, access })))
    .sort((a, b) => a.path.length - b.path.length);
}

/** Runs a program to its end, and gives its complaint if it fails. */
export function failureOf(file: string, args: string[], env: NodeJS.ProcessEnv): string | undefined {
  const { failed, code, stderr, shortMessage } = execaSync(file, args, { ...PLAIN, env, timeout: 60_000 });
  if (code === 'ENOENT') return `${file} is not installed`;
  return failed ? oneLine(stderr || (shortMessage ?? ''), 300) : undefined;
}

/** The user's git settings stay outside, as they can hold tokens, so a commit gets its author from these. */
export function gitIdentity(root: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const settings = runGit(['config', '--get-regexp', '^user\\.(name|email)$'], { cwd: root, env });
  return Object.fromEntries(
    [...String(settings.stdout).matchAll(/^user\.(name|email) (.+)$/gm)].flatMap(([, key = '', value]) =>
      ['AUTHOR', 'COMMITTER'].map((role) => [`GIT_${role}_${key.toUpperCase()}`, value]),
    ),
  );
}

/** The home folder cannot be written, so caches go to the private temp folder. */
export function scratchVariables(temp: string): NodeJS.ProcessEnv {
  const cache = `${temp}/.cache`;
  return { TMPDIR: temp, XDG_CACHE_HOME: cache, GOCACHE: `${cache}/go-build`, npm_config_cache: `${cache}/npm` };
}
