import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** lcode's own folders for this user. */
export interface Paths {
  /** Settings. */
  config: string;
  /** Sessions, checkpoints, trust and history: for the user's eyes alone. */
  state: string;
  /** Programs that lcode installed. */
  data: string;
  /** Whatever can be fetched or worked out again. */
  cache: string;
}

export function userPaths(env: NodeJS.ProcessEnv = process.env): Paths {
  const under = (variable: string, fallback: string): string => {
    const base = env[variable];
    return join(base && isAbsolute(base) ? base : join(env.HOME || homedir(), fallback), 'lcode');
  };
  return {
    config: under('XDG_CONFIG_HOME', '.config'),
    state: under('XDG_STATE_HOME', '.local/state'),
    data: under('XDG_DATA_HOME', '.local/share'),
    cache: under('XDG_CACHE_HOME', '.cache'),
  };
}
