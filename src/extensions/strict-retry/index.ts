import { join } from 'node:path';
import { callFormat } from '../../agent/stream/prompted-tools.js';
import type { Extension } from '../../core/extension.js';
import { isFields } from '../../core/fields.js';
import type { ExtensionContext } from '../../session/context.js';
import { readCached, writeCached } from '../../storage/json-cache.js';

/** This many more malformed replies than good calls show that a model cannot call tools freely. */
const MIN_MALFORMED = 3;
/** A server's parser or a template may be mended, so the model then gets another chance. */
const REMEMBER_MS = 7 * 24 * 3600 * 1000;

/**
 * A small model repeats a malformed call whatever it is told, so its next reply is held to any valid call, or an answer.
 * One that keeps at it has all its replies held, in later sessions too.
 */
export function strictRetry({ model, config }: ExtensionContext): Extension {
  const path = join(config.paths.cache, 'held-models.json');
  const cached = readCached(path);
  /** Since when, by model. */
  const held = isFields(cached) ? cached : {};
  const isHeld = () => Date.now() - Number(held[model().name]) < REMEMBER_MS;
  const malformed = new Map<string, number>();

  function score(change: number): void {
    const { name } = model();
    malformed.set(name, (malformed.get(name) ?? 0) + change);
    if ((malformed.get(name) ?? 0) < MIN_MALFORMED || isHeld()) return;
    held[name] = Date.now();
    writeCached(path, held);
  }

  return {
    onRequest(run) {
      let [isDue, wasFree] = [false, true];
      return {
        onMalformed({ kind }) {
          isDue = kind === 'bad-call' || kind === 'empty';
          if (kind === 'bad-call' && wasFree) score(1);
        },
        afterCalls(calls) {
          isDue = calls.some(({ invalid }) => invalid);
          if (wasFree) score(isDue ? 1 : -1);
          return undefined;
        },
        beforeReply() {
          const { tools } = run.conversation;
          // An outside schema may not compile to a grammar, and to leave it out would take a tool away.
          const canHold = model().can.formatWithTools && !tools.some(({ external }) => external);
          wasFree = !(canHold && (isDue || isHeld()));
          if (isDue && !wasFree) run.repaired('strict-retry');
          isDue = false;
          return wasFree ? undefined : { format: callFormat(tools) };
        },
      };
    },
  };
}
