import type { Config } from '../config/load.js';
import { isTrusted, readGrants, trustProject, writeGrants } from '../config/trust.js';
import type { Ask, Permissions } from '../core/permission.js';
import { createGate } from '../permissions/gate.js';
import { compileRules } from '../permissions/rules.js';
import { systemDisk, withPathOutside } from '../workspace/disk.js';
import { gitSetup, trackedFiles } from '../workspace/git.js';
import { placesOf } from '../workspace/places.js';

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
    saved: { read: () => readGrants(paths, project), write: (grants) => writeGrants(paths, project, grants) },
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
