import type { Mode } from '../core/permission.js';
import type { Rules } from './rules.js';

/** All that a decision needs to learn from the disk. Paths are absolute. */
export interface Disk {
  /** Resolves links and `..` as the system would, also where the path does not exist yet. */
  realPath(path: string): string;
  kindOf(path: string): 'file' | 'folder' | undefined;
  /** The names in a folder; none if it cannot be read. */
  list(folder: string): string[];
  /** What the repositories at this folder bring that git could obey: their own settings, and hooks that a read runs. */
  gitSetup(folder: string): { keys: string[]; hooked: boolean } | undefined;
}

/** Where things are: absolute, with links resolved. */
export interface Places {
  project: string;
  /** The folders of `--add-dir`. */
  added: string[];
  home: string;
  temp: string[];
  /** lcode's settings, state and programs. */
  own: string[];
}

export interface Policy {
  mode: Mode;
  trusted: boolean;
  sandboxed: boolean;
  web: 'ask' | 'allow' | 'off';
  testCommand?: string;
  allow: Rules;
  deny: Rules;
  places: Places;
  disk: Disk;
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

/** The one grant that outlasts the session. */
export const TRUST = 'trust this project from now on (its tests, git settings, .lcode/config.toml and .mcp.json)';

export function deniedBy(rule: string): Decision {
  return { verdict: 'deny', reason: `The user's rule ${rule} forbids this. Do not try it another way.` };
}
