import { homedir, tmpdir } from 'node:os';
import { resolve } from 'node:path';
import type { Config } from '../../config/load.js';
import { isTrusted, trustProject } from '../../config/trust.js';
import type { Ask, Permissions } from '../../core/permission.js';
import { createGate } from '../../permissions/gate.js';
import type { Disk, Places } from '../../permissions/policy.js';
import { compileRules } from '../../permissions/rules.js';
import { gitSetup, kindOf, list, realPath, withPathOutside } from '../../workspace/disk.js';

export interface PermissionsOptions {
  config: Config;
  /** Absent when there is nobody to ask. */
  ask?: Ask;
  sandboxed: boolean;
}

export function openPermissions({ config, ask, sandboxed }: PermissionsOptions): Permissions {
  const { settings, paths, project, env } = config;
  const places = placesOf(config);
  const gitEnv = () => withPathOutside([project, ...places.added], env);
  const disk: Disk = { realPath, kindOf, list, gitSetup: (folder) => gitSetup(folder, gitEnv()) };
  const layout = { places, disk };
  return createGate({
    ask,
    trust: { has: () => config.trusted || isTrusted(paths, project), give: () => trustProject(paths, project) },
    policy: {
      ...layout,
      mode: settings.permission_mode,
      sandboxed,
      web: settings.web,
      testCommand: settings.test_command,
      allow: compileRules(settings.allow, layout),
      deny: compileRules(settings.deny, layout),
    },
  });
}

export function placesOf({ settings, paths, project, env }: Config): Places {
  const home = env.HOME || homedir();
  const real = (path: string) =>
    realPath(
      resolve(
        project,
        path.replace(/^~(?=\/|$)/, () => home),
      ),
    );
  return {
    project,
    added: settings.add_dirs.map(real),
    home: real(home),
    temp: [tmpdir(), '/tmp', '/var/tmp'].map(real),
    own: [paths.config, paths.state, paths.data].map(real),
  };
}
