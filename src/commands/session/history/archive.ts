import { join } from 'node:path';
import type { Config } from '../../../config/load.js';
import { projectKey } from '../../../config/trust.js';
import { Shelf } from '../../../sessions/shelf.js';
import { takeLock } from '../../../storage/lock.js';
import { SYSTEM_CLOCK } from '../../../workspace/checkpoints/attribution.js';
import { noteOnRestored } from '../../../workspace/checkpoints/report.js';
import type { Restored } from '../../../workspace/checkpoints/restore.js';
import { Store } from '../../../workspace/checkpoints/store.js';
import { realPath, withPathOutside } from '../../../workspace/disk.js';
import { placesOf } from '../permissions.js';

/** All that is kept of one project's past. */
export interface Archive {
  shelf: Shelf;
  store: Store;
}

export function openArchive(config: Config, warn: (text: string) => void): Archive {
  const { project, paths, env } = config;
  const { home, added } = placesOf(config);
  const gitEnv = () => withPathOutside([project, ...added], env);
  const key = projectKey(project);
  const folder = join(paths.state, 'checkpoints', key);
  const lock = (name: string, what: string) => takeLock(join(folder, 'locks'), name, what);
  return {
    shelf: new Shelf(join(paths.state, 'sessions', key), project, warn),
    store: new Store({
      folder,
      project,
      home,
      added,
      gitEnv,
      clock: SYSTEM_CLOCK,
      stateFolder: realPath(paths.state),
      lock,
    }),
  };
}

/** Lets the sessions whose changes were undone or redone know, for when they go on. */
export function tellSessions({ shelf }: Archive, restored: Restored, except?: string): void {
  const note = noteOnRestored(restored);
  for (const id of new Set(restored.requests.map(({ session }) => session))) {
    if (note && id !== except) shelf.leaveNote(id, note);
  }
}
