import { homedir, tmpdir } from 'node:os';
import { resolve } from 'node:path';
import type { Config } from '../config/load.js';
import type { Places } from '../core/disk.js';
import { realPath } from './disk.js';

export function placesOf({ settings, paths, project, env }: Config): Places {
  const home = env.HOME || homedir();
  const expanded = (path: string) => path.replace(/^~(?=\/|$)/, () => home);
  const real = (path: string) => realPath(resolve(project, expanded(path)));
  return {
    project,
    added: settings.add_dirs.map(real),
    home: real(home),
    temp: [tmpdir(), '/tmp', '/var/tmp'].map(real),
    own: [paths.config, paths.state, paths.data].map(real),
  };
}
