import type { Config } from '../../config/load.js';
import { messageOf } from '../../core/errors.js';
import { type Emit, warning } from '../../core/events.js';
import { type ChatRequest, type Connection, type Model, ModelError, type ReplyChunk } from '../../core/model.js';
import type { Engine } from '../engine.js';
import { describeTuning, keepTuning, readTuning, withTuning } from './stored.js';

/** Between two tokens of text. Before the first, and during a call, a server may rightly be silent for longer. */
const STALL_MS = 120_000;
const CRASHES = ['unreachable', 'transient', 'out-of-memory'];

/** Connects with what `lcode tune` kept. If the server then fails to start, crashes or stalls, it goes on without. */
export async function connectTuned(
  connect: Engine['connect'],
  config: Config,
  emit: Emit,
  signal: AbortSignal,
  stallMs = STALL_MS,
): Promise<Connection> {
  let tuning = readTuning(config);
  if (!tuning) return connect(config, emit, signal);

  async function connectPlain(cause: unknown, signal: AbortSignal): Promise<Connection> {
    signal.throwIfAborted();
    // If this fails too, the tuning was not at fault.
    const plain = await connect(config, emit, signal);
    emit(
      warning(`${messageOf(cause)} Going on without ${describeTuning(tuning ?? {})}, which \`lcode tune\` had chosen.`),
    );
    keepTuning(config);
    tuning = undefined;
    return plain;
  }

  let current = await connect(withTuning(config, tuning), emit, signal).catch((error) => connectPlain(error, signal));

  async function* chat(request: ChatRequest, signal: AbortSignal): AsyncGenerator<ReplyChunk> {
    if (!tuning) return yield* current.model.chat(request, signal);
    const stall = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    try {
      for await (const chunk of current.model.chat(request, AbortSignal.any([signal, stall.signal]))) {
        clearTimeout(timer);
        const expectsMore = current.model.can.streamsCalls && (chunk.type === 'text' || chunk.type === 'thinking');
        if (expectsMore)
          timer = setTimeout(() => stall.abort(new ModelError('transient', 'The server stalled.')), stallMs);
        yield chunk;
      }
    } catch (error) {
      // A wait that is named comes from a server that is well.
      if (!(error instanceof ModelError && CRASHES.includes(error.kind)) || error.retryAfterMs !== undefined)
        throw error;
      await current.close();
      current = await connectPlain(error, signal);
      throw new ModelError('transient', error.message, 0);
    } finally {
      clearTimeout(timer);
    }
  }

  const model = new Proxy({} as Model, {
    get(_, key: keyof Model) {
      const value = key === 'chat' ? chat : current.model[key];
      return typeof value === 'function' ? value.bind(current.model) : value;
    },
  });
  return { model, close: () => current.close() };
}
