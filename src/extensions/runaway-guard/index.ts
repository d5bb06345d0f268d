import type { Extension } from '../../core/extension.js';
import type { ReplyChunk } from '../../core/model.js';
import { MalformedReply } from '../../core/reply.js';
import { thinkingBudget } from '../../core/thinking.js';
import type { ExtensionContext } from '../../session/context.js';

/** For the reply after the model has been told to stop reasoning. */
const LAST_THOUGHT_TOKENS = 256;
/** The end of the reasoning holds its findings. All of it would take a quarter of the window. */
const KEPT_THINKING_CHARS = 4000;
const CHARS_PER_TOKEN = 4;
const CHECK_EVERY_CHARS = 100;
const PROBE_CHARS = 60;
const MIN_REPEATS = 5;
const MIN_REPEATED_CHARS = 700;
const KEPT_CHARS = 8000;

/** Closes a reply once it repeats itself, or reasons past its budget. */
export function runawayGuard({ model }: ExtensionContext): Extension {
  let wasStopped = false;
  return {
    watchReply(chunks, { think }) {
      const { window, can } = model();
      // A server that closes the reasoning itself does it better, so it gets there first.
      const budget = thinkingBudget(think, window) * (can.closesThinking ? 2 : 1);
      return stopRunaways(chunks, wasStopped && think ? Math.min(budget, LAST_THOUGHT_TOKENS) : budget);
    },
    onRequest() {
      wasStopped = false;
      return {
        onMalformed({ endsThinking }) {
          wasStopped = endsThinking;
        },
        onReply(reply) {
          wasStopped = false;
          return reply;
        },
      };
    },
  };
}

async function* stopRunaways(chunks: AsyncIterable<ReplyChunk>, thinkingTokens: number): AsyncGenerator<ReplyChunk> {
  let tail = '';
  let unchecked = 0;
  let thinking = '';
  for await (const chunk of chunks) {
    if (chunk.type === 'text' || chunk.type === 'thinking') {
      if (chunk.type === 'thinking') thinking += chunk.text;
      if (thinking.length > thinkingTokens * CHARS_PER_TOKEN)
        throw new MalformedReply('overthinks', { thinking: thinking.slice(-KEPT_THINKING_CHARS).toWellFormed() });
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
