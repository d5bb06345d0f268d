import { homedir } from 'node:os';
import type { Config } from '../../config/load.js';
import type { ChangeTracker } from '../../core/changes.js';
import type { Log } from '../../core/entry.js';
import { UserError } from '../../core/errors.js';
import type { Emit } from '../../core/events.js';
import { isWithin } from '../../core/paths.js';
import type { FileLog } from '../../sessions/file-log.js';
import { Recorder } from '../../workspace/checkpoints/recorder.js';
import { realPath } from '../../workspace/disk.js';
import type { Feature } from './feature.js';
import { openArchive } from './history/archive.js';
import { sessionCommands } from './history/session-commands.js';
import { undoCommands } from './history/undo-commands.js';

/** A project's sessions and checkpoints. The log handed out last is the one that changes are put down to. */
export interface History extends Required<Pick<Feature, 'commands' | 'close'>> {
  tracker: ChangeTracker;
  newLog(): Log;
  /** Takes a session's id, or 'latest'. */
  openLog(which: string): Promise<Log>;
}

export function openHistory({ config, emit }: { config: Config; emit: Emit }): History {
  const warn = (text: string): void => emit({ type: 'notice', level: 'warning', text });
  const archive = openArchive(config, warn);
  const { shelf, store } = archive;
  let current: FileLog | undefined;
  const currentId = (): string => current?.id ?? '';
  const recorder = new Recorder({ store, session: currentId, warn, noSnapshots: whyNoSnapshots(config) });

  async function openLog(which: string): Promise<Log> {
    const id: string | undefined = which === 'latest' ? shelf.list().next().value?.id : which;
    if (id === undefined) throw new UserError('This folder has no session to continue. Start one without -c.');
    current = shelf.open(id);
    return current;
  }

  return {
    tracker: {
      takeNews: () => shelf.takeNotes(currentId()),
      beginRequest: (request) => recorder.beginRequest(request),
      watch: (effect, context) => recorder.watch(effect, context),
      endRequest: () => recorder.endRequest(),
    },
    newLog() {
      current = shelf.create();
      return current;
    },
    openLog,
    commands: () => [...undoCommands(archive, currentId), ...sessionCommands({ shelf, currentId, openLog })],
    close: () => current?.close(),
  };
}

function whyNoSnapshots({ project, env, settings }: Config): string | undefined {
  if (settings.permission_mode === 'read-only') return 'this session is read-only';
  const holdsHome = isWithin(project, realPath(env.HOME || homedir()));
  return holdsHome ? 'lcode keeps no copy of the whole home folder' : undefined;
}
