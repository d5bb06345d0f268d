import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { UserError } from '../../../core/errors.js';
import { isAtLeast, oneLine } from '../../../core/text.js';
import type { Progress } from '../../../terminal/progress-bar.js';
import type { SpaceNeed } from '../../weights/disk.js';

const CONDA_FORGE_VERSION = '0.24.0';

/** The machine that Ollama is wanted on. */
export interface InstallTarget {
  platform: NodeJS.Platform;
  arch: string;
  gpuVendor?: string;
  /** The text of `/etc/nv_tegra_release`, on a Jetson. */
  tegraRelease?: string;
  env: NodeJS.ProcessEnv;
  /** Where lcode keeps the programs that it installs, and where it keeps downloads. */
  data: string;
  cache: string;
}

export interface Installer {
  /** What is fetched, how large it is and where it goes. */
  description: string;
  space: SpaceNeed[];
  run(progress: Progress): Promise<void>;
}

interface Manager {
  command: string;
  args: string[];
  destination: string;
  variables?: NodeJS.ProcessEnv;
}

export const installFolder = ({ data }: InstallTarget): string => join(data, 'ollama');

/** An installed Ollama: on the PATH, where lcode put it, or where its own installers do. */
export function findOllama(target: InstallTarget): string | undefined {
  const { env, platform } = target;
  const own = installFolder(target);
  const places = [join(own, 'bin'), own, join(own, 'Library', 'bin')];
  if (env.LOCALAPPDATA) places.push(join(env.LOCALAPPDATA, 'Programs', 'Ollama'));
  if (platform === 'darwin') places.push('/Applications/Ollama.app/Contents/Resources');
  const file = platform === 'win32' ? 'ollama.exe' : 'ollama';
  return onPath('ollama', env) ?? places.map((place) => join(place, file)).find(existsSync);
}

function onPath(command: string, env: NodeJS.ProcessEnv): string | undefined {
  const found = which.sync(command, { path: env.PATH ?? env.Path, nothrow: true });
  return found ? resolve(found) : undefined;
}

/** The package managers that need no sudo, best first, less those whose build would leave the GPU idle or is too old. */
function managers(target: InstallTarget, oldest: string): Manager[] {
  const { platform, gpuVendor } = target;
  const destination = installFolder(target);
  const brew = { command: 'brew', args: ['install', 'ollama'], destination: "Homebrew's folder" };
  const agreed = ['--silent', '--accept-package-agreements', '--accept-source-agreements'];
  const winget = {
    command: 'winget',
    args: ['install', '--exact', '--id', 'Ollama.Ollama', ...agreed],
    destination: 'your programs folder',
  };
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const create = ['create', '--yes', '--prefix', destination, ...channel, 'ollama'];
  const global = ['global', 'install', '--channel', 'conda-forge', 'ollama'];
  const condaForge = [
    ...['micromamba', 'mamba', 'conda'].map((command) => ({ command, args: create, destination })),
    { command: 'pixi', args: global, destination, variables: { PIXI_HOME: destination } },
  ].filter(() => isAtLeast(CONDA_FORGE_VERSION, oldest) && !target.tegraRelease);
  if (platform === 'win32') return [winget, ...condaForge];
  if (platform === 'darwin' || !gpuVendor) return [brew, ...condaForge];
  return gpuVendor === 'nvidia' ? condaForge : [];
}

export function packageInstaller(target: InstallTarget, oldest = '0'): Installer | undefined {
  const manager = managers(target, oldest).find(({ command }) => onPath(command, target.env));
  if (!manager) return undefined;
  const { command, args, destination, variables } = manager;
  const large = target.platform === 'win32' || target.gpuVendor === 'nvidia';
  return {
    description: `with ${command} (${large ? 'up to some 2 GB' : 'some tens of MB'}), into ${destination}`,
    space: [],
    async run(progress) {
      progress(`Installing Ollama with ${command}`);
      const env = { ...target.env, ...variables };
      const result = await execa(command, args, { env, extendEnv: false, stdin: 'ignore', reject: false });
      if (!result.failed) return;
      const said = oneLine((result.stderr || result.stdout).trim().split('\n').slice(-3).join(' '), 300);
      throw new UserError(
        `${command} could not install Ollama (${said}). Install it from https://ollama.com/download, then run \`lcode setup\` again.`,
      );
    },
  };
}
