import type { ReplyChunk } from '../../core/model.js';

const CHARS_PER_TOKEN = 4;
const CHECK_EVERY_CHARS = 100;
const PROBE_CHARS = 60;
const MIN_REPEATS = 5;
const MIN_REPEATED_CHARS = 700;
const KEPT_CHARS = 8000;

/** A reply that lcode ended, because the model was not going to. */
export class Runaway extends Error {
  constructor(readonly kind: 'repeats' | 'overthinks') {
    super(kind === 'repeats' ? 'The model repeated itself.' : 'The model reasoned past its budget.');
  }
}

/** Passes a reply through, and closes it once it repeats itself or reasons for too long. */
export async function* stopRunaways(
  chunks: AsyncIterable<ReplyChunk>,
  thinkingTokens: number,
): AsyncGenerator<ReplyChunk> {
  let tail = '';
  let unchecked = 0;
  let thought = 0;
  for await (const chunk of chunks) {
    if (chunk.type === 'text' || chunk.type === 'thinking') {
      if (chunk.type === 'thinking') thought += chunk.text.length;
      if (thought > thinkingTokens * CHARS_PER_TOKEN) throw new Runaway('overthinks');
      tail += chunk.text;
      unchecked += chunk.text.length;
      if (unchecked >= CHECK_EVERY_CHARS) {
        [tail, unchecked] = [tail.slice(-KEPT_CHARS), 0];
        if (endsInRepeats(tail)) throw new Runaway('repeats');
      }
    }
    yield chunk;
  }
}

function endsInRepeats(text: string): boolean {
  const probeAt = text.length - PROBE_CHARS;
  const previous = text.lastIndexOf(text.slice(probeAt), probeAt - 1);
  if (probeAt < 1 || previous < 0) return false;
  const period = probeAt - previous;
  const span = Math.max(MIN_REPEATED_CHARS, MIN_REPEATS * period);
  return span <= text.length && text.slice(-span, -period) === text.slice(period - span);
}
