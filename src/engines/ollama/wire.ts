import type { ChatResponse } from 'ollama/browser';
import type { Message } from '../../core/conversation.js';
import type { ChatRequest, ReplyChunk } from '../../core/model.js';
import type { Family } from './family.js';

const NANOSECONDS_PER_MS = 1e6;

export function toWire({ system, messages, tools }: ChatRequest, family: Family): object {
  return {
    messages: [{ role: 'system', content: system }, ...messages.map((message) => wireMessage(message, family))],
    tools: tools.length
      ? tools.map(({ name, description, parameters }) => ({
          type: 'function',
          function: { name, description, parameters },
        }))
      : undefined,
  };
}

function wireMessage(message: Message, { noteAs }: Family): object {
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
  if (!message.reminder || !noteAs) return { role, content, images };
  if (noteAs === 'wrapped') return { role, content: `<tool_response>\n${content}\n</tool_response>`, images };
  return { role: noteAs, content, images, tool_name: noteAs === 'tool' ? 'lcode' : undefined };
}

export function* fromWire({ message, ...line }: Partial<ChatResponse>): Generator<ReplyChunk> {
  if (message?.thinking) yield { type: 'thinking', text: message.thinking };
  if (message?.content) yield { type: 'text', text: message.content };
  if (message?.tool_calls?.length) yield { type: 'call-started' };
  for (const call of message?.tool_calls ?? []) {
    // The package does not know of the id that newer servers give.
    yield {
      type: 'call',
      call: { id: (call as { id?: string }).id, name: call.function.name, arguments: call.function.arguments },
    };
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
