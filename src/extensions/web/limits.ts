import { codeOf, messageOf, UserError } from '../../core/errors.js';

const MAX_BYTES = 5 * 1024 * 1024;
const TIMEOUT_MS = 30_000;

/** Runs one exchange with a host under the time limit, and words its failures for the model. */
export async function exchange<T>(host: string, signal: AbortSignal, run: (signal: AbortSignal) => Promise<T>) {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), TIMEOUT_MS);
  try {
    return await run(AbortSignal.any([signal, limit.signal]));
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof UserError) throw error;
    if (limit.signal.aborted) throw new UserError(`${host} did not answer within ${TIMEOUT_MS / 1000} s.`);
    const cause = (error instanceof Error && error.cause) || error;
    throw new UserError(`Could not reach ${host} (${codeOf(cause) ?? messageOf(cause)}).`);
  } finally {
    clearTimeout(timer);
  }
}

export async function readBody(body: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new UserError(`The answer is larger than ${MAX_BYTES / 1024 ** 2} MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
