import { homedir, tmpdir } from 'node:os';
import { resolve } from 'node:path';
import type { Config } from '../../config/load.js';
import { isTrusted, trustProject } from '../../config/trust.js';
import type { Ask, Permissions } from '../../core/permission.js';
import { createGate } from '../../permissions/gate.js';
import type { Places } from '../../permissions/policy.js';
import { compileRules } from '../../permissions/rules.js';
import { realPath, systemDisk, withPathOutside } from '../../workspace/disk.js';
import { gitSetup, trackedFiles } from '../../workspace/git.js';

export interface PermissionsOptions {
  config: Config;
  /** Absent when there is nobody to ask. */
  ask?: Ask;
  sandboxed: boolean;
  remoteHost(): string | undefined;
}

export function openPermissions({ config, ask, sandboxed, remoteHost }: PermissionsOptions): Permissions {
  const { settings, paths, project, env } = config;
  const places = placesOf(config);
  const gitEnv = () => withPathOutside([project, ...places.added], env);
  const layout = { places, disk: systemDisk };
  return createGate({
    ask,
    remoteHost,
    trust: { has: () => config.trusted || isTrusted(paths, project), give: () => trustProject(paths, project) },
    policy: {
      ...layout,
      git: { setup: (folder) => gitSetup(folder, gitEnv()), trackedFiles: (folder) => trackedFiles(folder, gitEnv()) },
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
