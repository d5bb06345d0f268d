import type { ToolSchema } from '../../core/conversation.js';
import { earlyEnd, type ReplyChunk } from '../../core/model.js';
import { findTextCalls } from './find.js';
import { Guesses } from './guesses.js';
import { Splitter } from './splitter.js';
import { DATA_OPENERS } from './syntaxes/wrappers.js';

/** What follows a call's closing tag and is no further call: a word, or a result that the model makes up. */
const TALKS_ON = /(?<=<\/(?:tool_call|function_call|function)>)\s*(?:\p{L}|(<tool_res))/u;
const TAIL_CHARS = 200;
/** For the calls that a server parses, whose tokens do not come one by one. */
const CHARS_PER_TOKEN = 4;

/** What a model's replies have shown. */
export interface Habits {
  /** Whether they begin with reasoning that has no opening tag. Absent while that is not known. */
  opensThinking?: boolean;
}

/**
 * Ends a reply that goes on after a finished call as if it had the result. The calls so far stand.
 * Prose that may yet turn out to be reasoning is heard out, since a call in that is only a draft.
 */
export async function* untilCall(
  chunks: AsyncIterable<ReplyChunk>,
  tools: readonly ToolSchema[],
  habits: Habits,
): AsyncGenerator<ReplyChunk> {
  let [reply, tokens] = [new ReplySoFar(tools), 0];
  let isAnswer = habits.opensThinking === false;
  for await (const chunk of chunks) {
    if (chunk.type === 'thinking') isAnswer = true;
    if (chunk.type === 'was-thinking') [reply, isAnswer, habits.opensThinking] = [new ReplySoFar(tools), true, true];
    if (chunk.type === 'end' && chunk.reason === 'stop' && reply.text) habits.opensThinking ??= false;
    if (chunk.type === 'call') {
      reply.guesses.add(chunk.call);
      tokens += Math.ceil(JSON.stringify(chunk.call).length / CHARS_PER_TOKEN);
    }
    const mayBeDraft = !isAnswer && habits.opensThinking;
    if (chunk.type === 'call-started' && reply.guesses.isGuessing && !mayBeDraft) return yield earlyEnd(tokens);
    if (chunk.type === 'text') {
      tokens++;
      const kept = reply.add(chunk.text, isAnswer);
      if (kept !== undefined && !mayBeDraft) {
        if (kept) yield { type: 'text', text: kept };
        return yield earlyEnd(tokens);
      }
    }
    yield chunk;
  }
}

class ReplySoFar {
  text = '';
  readonly guesses = new Guesses();
  private readonly splitter: Splitter;
  private splitTo = 0;

  constructor(private readonly tools: readonly ToolSchema[]) {
    this.splitter = new Splitter(tools);
  }

  /** If the reply should end within this piece of text, gives the part that comes before the end. */
  add(piece: string, isAnswer: boolean): string | undefined {
    const seen = this.text.length;
    this.text += piece;
    const end = this.guessesFrom(piece, isAnswer) ?? this.talksOnFrom(seen, isAnswer);
    if (end === undefined || !findTextCalls({ text: this.text, thinking: '' }, this.tools)) return undefined;
    return this.text.slice(seen, end);
  }

  private talksOnFrom(seen: number, isAnswer: boolean): number | undefined {
    const from = Math.max(0, seen - TAIL_CHARS);
    const found = TALKS_ON.exec(this.text.slice(from));
    const isNew = found && from + found.index + found[0].length > seen;
    return isNew && (isAnswer || found[1]) ? from + found.index : undefined;
  }

  /** A bare call among prose may be a quote, so it shows nothing. */
  private guessesFrom(piece: string, isAnswer: boolean): number | undefined {
    let end: number | undefined;
    for (const part of this.splitter.push(piece)) {
      this.splitTo += part.text.length;
      if (part.kind === 'prose' || !(part.leads || (part.marked && isAnswer))) continue;
      const wasGuessing = this.guesses.isGuessing;
      if (part.calls !== 'broken') for (const call of part.calls) this.guesses.add(call);
      const isMadeUpResult = part.calls === 'broken' && DATA_OPENERS.includes(part.text);
      if (isMadeUpResult || this.guesses.isGuessing !== wasGuessing) end ??= this.splitTo;
    }
    return end;
  }
}
