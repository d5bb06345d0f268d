import type { Message } from '../../core/conversation.js';
import type { ChatRequest } from '../../core/model.js';

const USUAL_TOKENS_PER_BYTE = 1 / 3.6;
/** A count below this is no tokenizer's: the server has cut the prompt. */
const FEWEST_TOKENS_PER_BYTE = 1 / 8;
const BYTES_PER_IMAGE = 4000;
const BYTES_PER_TURN_MARKER = 12;
const SMALLEST_TELLING_PROMPT = 8000;

type PromptParts = Pick<ChatRequest, 'system' | 'tools' | 'messages'>;

export function bytesOfMessage(message: Message): number {
  const own = BYTES_PER_TURN_MARKER + Buffer.byteLength(message.content);
  if (message.role !== 'assistant') return own + (message.images?.length ?? 0) * BYTES_PER_IMAGE;
  return own + Buffer.byteLength((message.thinking ?? '') + (message.calls ? JSON.stringify(message.calls) : ''));
}

export function bytesOf({ system, tools, messages }: PromptParts): number {
  const fixed = Buffer.byteLength(system + JSON.stringify(tools));
  return messages.reduce((sum, message) => sum + bytesOfMessage(message), fixed);
}

/** Turns bytes into tokens: the server's last count, plus an estimate of what was added since. */
export class TokenCounter {
  #counted = { bytes: 0, tokens: 0 };

  get tokensPerByte(): number {
    const { bytes, tokens } = this.#counted;
    return bytes ? tokens / bytes : USUAL_TOKENS_PER_BYTE;
  }

  tokens(bytes: number): number {
    const added = Math.max(0, bytes - this.#counted.bytes);
    // New text is mostly tool output, which seldom tokenises better than the prose before it.
    return Math.ceil(
      (bytes - added) * this.tokensPerByte + added * Math.max(this.tokensPerByte, USUAL_TOKENS_PER_BYTE),
    );
  }

  /** Takes in the server's count of a prompt, unless it is too low to believe. Zero stands for no count. */
  learn(bytes: number, tokens: number): void {
    if (tokens >= bytes * FEWEST_TOKENS_PER_BYTE) this.#counted = { bytes, tokens };
  }
}

export function looksTruncated(bytes: number, tokens: number): boolean {
  return tokens > 0 && bytes > SMALLEST_TELLING_PROMPT && tokens < bytes * FEWEST_TOKENS_PER_BYTE;
}
