import type { Extension } from '../../core/extension.js';
import type { ReplyChunk } from '../../core/model.js';
import { MalformedReply } from '../../core/reply.js';
import type { ExtensionContext } from '../../session/context.js';

const MAX_THINKING_TOKENS = 8192;
const CHARS_PER_TOKEN = 4;
const CHECK_EVERY_CHARS = 100;
const PROBE_CHARS = 60;
const MIN_REPEATS = 5;
const MIN_REPEATED_CHARS = 700;
const KEPT_CHARS = 8000;

/** Closes a reply once it repeats itself, or reasons past a quarter of the window. */
export function runawayGuard({ model }: ExtensionContext): Extension {
  return { watchReply: (chunks) => stopRunaways(chunks, Math.min(MAX_THINKING_TOKENS, model().window / 4)) };
}

async function* stopRunaways(chunks: AsyncIterable<ReplyChunk>, thinkingTokens: number): AsyncGenerator<ReplyChunk> {
  let tail = '';
  let unchecked = 0;
  let thought = 0;
  for await (const chunk of chunks) {
    if (chunk.type === 'text' || chunk.type === 'thinking') {
      if (chunk.type === 'thinking') thought += chunk.text.length;
      if (thought > thinkingTokens * CHARS_PER_TOKEN) throw new MalformedReply('overthinks');
      tail += chunk.text;
      unchecked += chunk.text.length;
      if (unchecked >= CHECK_EVERY_CHARS) {
        [tail, unchecked] = [tail.slice(-KEPT_CHARS), 0];
        if (endsInRepeats(tail)) throw new MalformedReply('repeats');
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
