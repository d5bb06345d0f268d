import type { Config } from '../config/load.js';
import { UserError } from '../core/errors.js';
import { isWithin } from '../core/paths.js';
import type { Sandbox } from '../core/sandbox.js';
import { placesOf } from '../workspace/places.js';

/** Nothing when the setting is off. Throws `UserError` when it is on and no sandbox starts. */
export async function openSandbox(config: Config): Promise<Sandbox | undefined> {
  const { sandbox, sandbox_kind: kind, sandbox_image: image, sandbox_network: network } = config.settings;
  if (!sandbox) return undefined;
  const { project, added, home, own } = placesOf(config);
  const tooWide = [project, ...added].find((folder) => isWithin(folder, home));
  if (tooWide) {
    throw new UserError(`A sandbox around ${tooWide} would hold your whole home folder. Use a project's folder.`);
  }
  const confinement = { root: project, writable: added, hidden: own, network, env: config.env };
  const openers = {
    os: async () => (await import('../workspace/sandbox/os-sandbox.js')).openOsSandbox(confinement),
    container: async () => (await import('../workspace/sandbox/container.js')).openContainer(confinement, image),
  };
  const remedies: string[] = [];
  for (const open of kind === 'auto' ? Object.values(openers) : [openers[kind]]) {
    try {
      return await open();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      remedies.push(error.message);
    }
  }
  throw new UserError(`The sandbox cannot start, so no command runs: ${remedies.join(' ')}`);
}
