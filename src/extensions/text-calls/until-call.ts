import type { ToolSchema } from '../../core/conversation.js';
import { earlyEnd, type ReplyChunk } from '../../core/model.js';
import { findTextCalls } from './find.js';
import { Splitter } from './splitter.js';

/** What follows a call's closing tag and is no further call: a word, or a result that the model makes up. */
const TALKS_ON = /(?<=<\/(?:tool_call|function_call|function)>)\s*(?:\p{L}|(<tool_res))/u;
/** Enough of an object to tell whether it is a call. */
const LOOKAHEAD_CHARS = 40;
const TAIL_CHARS = 200;

/** What a model's replies have shown. */
export interface Habits {
  /** Whether they begin with reasoning that has no opening tag. Absent while that is not known. */
  opensThinking?: boolean;
}

/**
 * Ends a reply that talks on after a finished call. The rest could only guess at the call's result.
 * Prose that may yet turn out to be reasoning is heard out, since a call in that is only a draft.
 */
export async function* untilCall(
  chunks: AsyncIterable<ReplyChunk>,
  tools: readonly ToolSchema[],
  habits: Habits,
): AsyncGenerator<ReplyChunk> {
  let [text, pieces] = ['', 0];
  let isAnswer = habits.opensThinking === false;
  for await (const chunk of chunks) {
    if (chunk.type === 'thinking') isAnswer = true;
    if (chunk.type === 'was-thinking') [text, isAnswer, habits.opensThinking] = ['', true, true];
    if (chunk.type === 'end' && chunk.reason === 'stop' && text) habits.opensThinking ??= false;
    if (chunk.type === 'text') {
      const [seen, from] = [text.length, Math.max(0, text.length - TAIL_CHARS)];
      text += chunk.text;
      pieces++;
      const found = TALKS_ON.exec(text.slice(from));
      const end = found && from + found.index + found[0].length > seen ? from + found.index : undefined;
      const isMeant = () => isAnswer || (!habits.opensThinking && found?.[1]);
      if (end !== undefined && isMeant() && findTextCalls({ text, thinking: '' }, tools)) {
        if (end > seen) yield { type: 'text', text: text.slice(seen, end) };
        return yield earlyEnd(pieces);
      }
    }
    yield chunk;
    if (chunk.type === 'text' && (isAnswer || !habits.opensThinking) && makesUpResult(text, chunk.text, tools))
      return yield earlyEnd(pieces);
  }
}

/** Whether this piece, which ends the text, shows that an object after a bare call is no further call. */
function makesUpResult(text: string, piece: string, tools: readonly ToolSchema[]): boolean {
  const judged = text.slice(-piece.length - LOOKAHEAD_CHARS - 1, -LOOKAHEAD_CHARS);
  if (!judged.includes('\n{') || !/^\s*\{/.test(text)) return false;
  const { pieces } = new Splitter(tools).split(text, false);
  return pieces.some((one) => one.kind === 'markup' && one.calls === 'broken' && one.text === '{');
}
