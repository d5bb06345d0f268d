import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../core/errors.js';
import type { Launch, Sandbox } from '../../core/sandbox.js';
import { isUnder, realPath, withPathOutside } from '../disk.js';
import { bubblewrapArguments, LINUX_SYSTEM } from './bubblewrap.js';
import { type Confinement, failureOf, gitIdentity, inOrder, scratchVariables } from './confinement.js';
import { guardFiles, makeSettingsFolder } from './guarded-files.js';
import { MACOS_SYSTEM, seatbeltArguments } from './seatbelt.js';
import { toolchains } from './toolchains.js';

const INSTALL_BUBBLEWRAP =
  'Install bubblewrap (such as with `sudo apt install bubblewrap`); it needs user namespaces to be allowed';

/** The operating system's own sandbox. Throws `UserError` where there is none, or it cannot start. */
export async function openOsSandbox(confinement: Confinement): Promise<Sandbox> {
  const { platform } = process;
  if (platform !== 'linux' && platform !== 'darwin') {
    throw new UserError('This system has no sandbox that lcode can use. Run lcode under WSL 2, with bubblewrap.');
  }
  const { network = false } = confinement;
  const real = (paths: string[] = []) => paths.map((path) => realPath(path));
  const root = realPath(confinement.root);
  const roots = [root, ...real(confinement.writable)];
  const home = realPath(confinement.env.HOME || homedir());
  const temp = realPath(mkdtempSync(join(tmpdir(), 'lcode-sandbox-')));
  const hostEnv = withPathOutside(roots, confinement.env);
  const identity = gitIdentity(root, hostEnv);

  const system = platform === 'linux' ? LINUX_SYSTEM : MACOS_SYSTEM;
  // A toolchain is needed under the name on the PATH, which may be a link, and under its own.
  const tools = toolchains(home, hostEnv)
    .flatMap((path) => [path, realPath(path)])
    .filter((path) => !isUnder(roots, path) && (isUnder([home], path) || !isUnder(system, path)))
    .filter((path, _, all) => !all.some((other) => other !== path && isUnder([other], path)));
  const read = [...system, ...tools, ...real(confinement.readable).filter((path) => !roots.includes(path))];
  const none = [...(roots.includes(home) || home === '/' ? [] : [home]), ...real(confinement.hidden)];

  function confine(command: string, env: NodeJS.ProcessEnv): Launch {
    const guarded = guardFiles(roots);
    // The launcher is found on the host's PATH, and the command's own is put back inside.
    const shell = ['/usr/bin/env', ...(env.PATH ? [`PATH=${env.PATH}`] : []), 'bash', '-c', command];
    const outer = { ...identity, ...env, PATH: hostEnv.PATH };
    if (platform === 'darwin') {
      const mounts = inOrder({ write: [...roots, temp], read: [...read, ...guarded.paths, ...guarded.existing], none });
      return {
        file: '/usr/bin/sandbox-exec',
        args: [...seatbeltArguments({ mounts, pinned: guarded.pinned, network }), ...shell],
        env: { ...outer, ...scratchVariables(temp) },
      };
    }
    const mounts = inOrder({ write: [...roots, ...guarded.pinned], read: [...read, ...guarded.existing], none });
    return {
      file: 'bwrap',
      args: [...bubblewrapArguments({ mounts, root, temp, network }), '--', ...shell],
      env: { ...outer, ...scratchVariables('/tmp') },
      kill: guarded.restore,
    };
  }

  function launch(command: string, env: NodeJS.ProcessEnv): Launch {
    makeSettingsFolder(root);
    return confine(command, env);
  }

  // Leftovers in the temp folder, such as a read-only cache, are no reason to fail.
  const close = () => rm(temp, { recursive: true, force: true }).catch(() => {});
  const trial = confine('true', hostEnv);
  const failure = failureOf(trial.file, trial.args, trial.env);
  if (!failure) return { name: platform === 'linux' ? 'bubblewrap' : 'Seatbelt', launch, close };
  await close();
  throw new UserError(
    `${failure}. ${platform === 'linux' ? INSTALL_BUBBLEWRAP : 'Start lcode outside other sandboxes'}.`,
  );
}
