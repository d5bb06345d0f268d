import { readFile } from 'node:fs/promises';
import type { Config } from '../../../config/load.js';
import { UserError } from '../../../core/errors.js';
import { detectHardware } from '../../../hardware/detect.js';
import type { Progress } from '../../../terminal/progress-bar.js';
import type { SpaceNeed } from '../../weights/disk.js';
import type { Http } from '../../weights/http.js';
import type { OllamaApi } from '../api.js';
import { findOllama, type InstallTarget, packageInstaller } from '../server/install.js';
import { archiveInstaller } from '../server/release-archive.js';
import { holdServer, manage, managedProgram, type ServerSite, serverSite, serverVersion } from '../server/start.js';

const WHEN_NEEDED = 'on loopback whenever lcode needs it';

/** How a server will come to answer. */
export interface ServerPlan {
  description: string;
  /** Somebody else started it. */
  foreign: boolean;
  installs: boolean;
  /** Absent for a server that is yet to be installed. */
  version?: string;
  space: SpaceNeed[];
  run(progress: Progress): Promise<void>;
}

/**
 * The running Ollama, else the installed one, else nothing. An installed one is started at once, to see what models
 * it has. Claims on it are kept until the process ends, so a session that follows finds the model still loaded.
 */
export async function prepareServer(config: Config, api: OllamaApi): Promise<ServerPlan | undefined> {
  const site = serverSite(config);
  const managed = site && managedProgram(site.folder);
  const version = await serverVersion(api);
  const ready = { foreign: false, installs: false, space: [], run: async () => {} };
  if (version) {
    if (managed) await holdServer(site, managed);
    return {
      ...ready,
      version,
      foreign: !managed,
      description: `Use Ollama ${version}, which is running at ${api.url}.`,
    };
  }
  if (!site) {
    throw new UserError(
      `No Ollama answers at ${api.url}. Start \`ollama serve\` there, or unset OLLAMA_HOST to use this machine.`,
    );
  }

  const program = findOllama(await thisTarget(config));
  if (!program) return undefined;
  await holdServer(site, program);
  const description = `Run ${program} ${WHEN_NEEDED}.`;
  return { ...ready, version: await serverVersion(api), description, run: async () => manage(site.folder, program) };
}

async function thisTarget({ env, paths: { data, cache } }: Config): Promise<InstallTarget> {
  const { platform, arch } = process;
  const gpuVendor = (await detectHardware()).gpus[0]?.vendor;
  const tegraRelease = await readFile('/etc/nv_tegra_release', 'utf8').catch(() => undefined);
  return { platform, arch, env, data, cache, gpuVendor, tegraRelease };
}

/** Installs an Ollama of version `oldest` or newer. */
export async function planInstall(config: Config, http: Http, oldest?: string): Promise<ServerPlan> {
  const [site, target] = [serverSite(config) as ServerSite, await thisTarget(config)];
  const installer = packageInstaller(target, oldest) ?? (await archiveInstaller(http, target));
  return {
    description: `Install Ollama ${installer.description}, and run it ${WHEN_NEEDED}.`,
    foreign: false,
    installs: true,
    space: installer.space,
    async run(progress) {
      await installer.run(progress);
      const installed = findOllama(target);
      if (!installed)
        throw new UserError(
          'Ollama was installed, but is not on the PATH. Open a new terminal and run `lcode setup` again.',
        );
      await holdServer(site, installed, { onStart: () => progress('Starting Ollama') });
      manage(site.folder, installed);
    },
  };
}
