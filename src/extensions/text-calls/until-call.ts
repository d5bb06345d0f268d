import type { ToolSchema } from '../../core/conversation.js';
import { earlyEnd, type ReplyChunk } from '../../core/model.js';
import { findTextCalls } from './find.js';

/** What follows a call's closing tag and is no further call: a word, or a result that the model makes up. */
const TALKS_ON = /(?<=<\/(?:tool_call|function_call|function)>)\s*(?:\p{L}|<tool_res)/u;
const TAIL_CHARS = 200;

/** Ends a reply that talks on after a finished call. The rest could only guess at the call's result. */
export async function* untilCall(
  chunks: AsyncIterable<ReplyChunk>,
  tools: readonly ToolSchema[],
): AsyncGenerator<ReplyChunk> {
  let [text, pieces] = ['', 0];
  for await (const chunk of chunks) {
    if (chunk.type === 'text') {
      const [seen, from] = [text.length, Math.max(0, text.length - TAIL_CHARS)];
      text += chunk.text;
      pieces++;
      const found = TALKS_ON.exec(text.slice(from));
      const end = found && from + found.index + found[0].length > seen ? from + found.index : undefined;
      if (end !== undefined && findTextCalls({ text, thinking: '' }, tools)) {
        if (end > seen) yield { type: 'text', text: text.slice(seen, end) };
        return yield earlyEnd(pieces);
      }
    }
    yield chunk;
  }
}
