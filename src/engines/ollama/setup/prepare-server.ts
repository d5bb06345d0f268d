import type { Config } from '../../../config/load.js';
import { UserError } from '../../../core/errors.js';
import { detectHardware } from '../../../hardware/detect.js';
import type { Progress } from '../../../terminal/progress-bar.js';
import type { OllamaApi } from '../api.js';
import { findOllama, type InstallTarget, packageInstaller } from '../server/install.js';
import { archiveInstaller } from '../server/release-archive.js';
import { holdServer, manage, managedProgram, serverSite, serverVersion } from '../server/start.js';
import type { SpaceNeed } from './disk.js';
import type { Http } from './http.js';

const WHEN_NEEDED = 'on loopback whenever lcode needs it';

/** How a server will come to answer. */
export interface ServerPlan {
  description: string;
  /** Somebody else started it. */
  foreign: boolean;
  installs: boolean;
  space: SpaceNeed[];
  run(progress: Progress): Promise<void>;
}

/**
 * The running Ollama, else the installed one, else a new one. An installed one is started at once, to see what models
 * it has. Claims on it are kept until the process ends, so a session that follows finds the model still loaded.
 */
export async function prepareServer(config: Config, api: OllamaApi, http: Http): Promise<ServerPlan> {
  const site = serverSite(config);
  const managed = site && managedProgram(site.folder);
  const version = await serverVersion(api);
  const ready = { foreign: false, installs: false, space: [], run: async () => {} };
  if (version) {
    if (managed) await holdServer(site, managed);
    return { ...ready, foreign: !managed, description: `Use Ollama ${version}, which is running at ${api.url}.` };
  }
  if (!site) {
    throw new UserError(
      `No Ollama answers at ${api.url}. Start \`ollama serve\` there, or unset OLLAMA_HOST to use this machine.`,
    );
  }

  const { platform, arch } = process;
  const { data, cache } = config.paths;
  const gpuVendor = (await detectHardware()).gpus[0]?.vendor;
  const target: InstallTarget = { platform, arch, env: config.env, data, cache, gpuVendor };
  const program = findOllama(target);
  if (program) {
    await holdServer(site, program);
    return { ...ready, description: `Run ${program} ${WHEN_NEEDED}.`, run: async () => manage(site.folder, program) };
  }

  const installer = packageInstaller(target) ?? (await archiveInstaller(http, target));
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
