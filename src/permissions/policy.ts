import type { Disk, Places } from '../core/disk.js';
import type { Mode } from '../core/permission.js';
import type { Rules } from './rules.js';

export interface Git {
  /** What the repositories at this folder bring that git could obey: their own settings, and hooks that a read runs. */
  setup(folder: string): { keys: string[]; hooked: boolean } | undefined;
  /** The absolute paths of the files that the repository at this folder tracks. */
  trackedFiles(folder: string): string[];
}

export interface Policy {
  mode: Mode;
  trusted: boolean;
  sandboxed: boolean;
  /** The host that receives the conversation, when that is not this machine. */
  remoteHost?: string;
  web: 'ask' | 'allow' | 'off';
  testCommand?: string;
  allow: Rules;
  deny: Rules;
  places: Places;
  disk: Disk;
  git: Git;
}

export type Decision = { verdict: 'allow' } | { verdict: 'deny'; reason: string } | Asking;

export interface Asking {
  verdict: 'ask';
  reason: string;
  /** What "always" grants, in the words that the user reads. With all of them granted, nothing is asked. */
  grants?: string[];
  /** The flag or setting that would let it run unasked. */
  allowedBy?: string;
}

export const ALLOW: Decision = { verdict: 'allow' };

export const PLANNING: Decision = {
  verdict: 'deny',
  reason: 'Plan mode allows only reading, and commands that only read. Put this step in your plan.',
};

/** The one grant that outlasts the session. */
export const TRUST =
  'trust this project from now on (its tests, builds, git settings, .lcode/config.toml and .mcp.json)';

export function deniedBy(rule: string): Decision {
  return { verdict: 'deny', reason: `The user's rule ${rule} forbids this. Do not try it another way.` };
}
