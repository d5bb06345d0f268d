import { existsSync, statfsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { UserError } from '../../core/errors.js';
import { formatSize } from '../../core/text.js';

/** Where an Ollama started with this environment keeps its models. */
export function modelsFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.OLLAMA_MODELS || join(env.HOME || homedir(), '.ollama', 'models'));
}

export interface SpaceNeed {
  folder: string;
  bytes: number;
}

/** Refuses unless every disk has room for all that would be put on it. */
export function checkSpace(needs: SpaceNeed[]): void {
  const disks = new Map<number, number>();
  for (const { folder, bytes } of needs) {
    const existing = nearestExisting(folder);
    const { dev } = statSync(existing);
    const needed = (disks.get(dev) ?? 0) + bytes;
    disks.set(dev, needed);
    const { bavail, bsize } = statfsSync(existing);
    if (needed > bavail * bsize) {
      throw new UserError(
        `This needs ${formatSize(needed)} on the disk of ${folder}, which has ${formatSize(bavail * bsize)} free. Make room, or choose a smaller model from \`lcode models\`.`,
      );
    }
  }
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}
