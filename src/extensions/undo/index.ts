import { warning } from '../../core/events.js';
import type { Extension } from '../../core/extension.js';
import { isWithin } from '../../core/paths.js';
import type { ExtensionContext } from '../../session/context.js';
import { Recorder } from './checkpoints/recorder.js';
import { openStore } from './checkpoints/store.js';
import { undoCommands } from './commands.js';

/** Records what each call changes, and takes it back on request. */
export function undo(context: ExtensionContext): Extension {
  const { config, sessions, sessionId, emit } = context;
  const store = openStore(config);
  const readOnly = config.settings.permission_mode === 'read-only' ? 'this session is read-only' : undefined;
  const recorder = new Recorder({
    store,
    session: sessionId,
    warn: (text) => emit(warning(text)),
    noSnapshots:
      readOnly ??
      (isWithin(store.project, store.options.home) ? 'lcode keeps no copy of the whole home folder' : undefined),
  });
  return {
    commands: () => undoCommands(store),
    revert: async (what, onConflict) => (await import('./revert.js')).revertInSession(store, context, what, onConflict),
    onRequest(run) {
      // An undo may have come from another terminal.
      const news = sessions.takeNotes(sessionId());
      if (news) run.tell({ text: news });
      recorder.beginRequest(run.request);
      return { beforeRun: (effect, guard) => recorder.watch(effect, guard), onStop: () => recorder.endRequest() };
    },
  };
}
