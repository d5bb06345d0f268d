import type { Message } from '../../core/conversation.js';
import type { ChatRequest, ReplyChunk } from '../../core/model.js';

export interface ChatLine {
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments: unknown } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  prompt_eval_duration?: number;
  eval_count?: number;
  eval_duration?: number;
}

const NANOSECONDS_PER_MS = 1e6;

export function toWire({ system, messages, tools }: ChatRequest, architecture: string): object {
  return {
    messages: [{ role: 'system', content: system }, ...messages.map((message) => wireMessage(message, architecture))],
    tools: tools.length
      ? tools.map(({ name, description, parameters }) => ({
          type: 'function',
          function: { name, description, parameters },
        }))
      : undefined,
  };
}

function wireMessage(message: Message, architecture: string): object {
  const { role, content } = message;
  if (role === 'assistant') {
    const tool_calls = message.calls?.map(({ id, name, arguments: args }) => ({
      id,
      function: { name, arguments: args },
    }));
    return { role, content, thinking: message.thinking, tool_calls };
  }
  const images = message.images?.map((image) => image.base64);
  if (role === 'tool') return { role, content, images, tool_name: message.name, tool_call_id: message.callId };
  // At a new user turn Qwen3.5's renderer drops earlier reasoning, and the cache with it. Wrapped, it is no new turn.
  const wrap = message.reminder && architecture.startsWith('qwen35');
  return { role, content: wrap ? `<tool_response>\n${content}\n</tool_response>` : content, images };
}

export function* fromWire({ message, ...line }: ChatLine): Generator<ReplyChunk> {
  if (message?.thinking) yield { type: 'thinking', text: message.thinking };
  if (message?.content) yield { type: 'text', text: message.content };
  for (const { id, function: called } of message?.tool_calls ?? []) {
    yield { type: 'call', call: { id, name: called.name, arguments: called.arguments } };
  }
  if (!line.done) return;
  const usage = {
    inputTokens: line.prompt_eval_count ?? 0,
    outputTokens: line.eval_count ?? 0,
    readMs: (line.prompt_eval_duration ?? 0) / NANOSECONDS_PER_MS,
    writeMs: (line.eval_duration ?? 0) / NANOSECONDS_PER_MS,
  };
  yield { type: 'end', reason: line.done_reason === 'length' ? 'length' : 'stop', usage };
}
