import type { JsonSchema, Message, ToolSchema } from '../../core/conversation.js';
import { type Fields, parseJson } from '../../core/fields.js';
import type { ChatRequest, ReplyChunk } from '../../core/model.js';

/** The answer is one more tool, so that every reply has the same shape. */
const ANSWER: ToolSchema = {
  name: 'answer',
  description: 'Give your final reply to the user.',
  parameters: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
};
const ANSWER_START = /^\s*\{\s*"name":\s*"answer",\s*"arguments":\s*\{\s*"text":\s*"/;
/** The longest run of whole characters and escapes, less half a surrogate pair. */
const STRING_PART = /^(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\ud[89ab]\w\w\\u[\da-f]{4}|\\u(?!d[89ab])[\da-f]{4})*/iu;

/** For a model with no tool support: the tools go into the prompt, and the reply is held to one call in JSON. */
export function promptTools(request: ChatRequest): ChatRequest {
  const tools = [...request.tools, ANSWER];
  const manual = [
    'Reply with one JSON tool call, {"name": ..., "arguments": {...}}, and you will get its result. The tools:',
    ...tools.map(describe),
  ];
  const system = `${manual.join('\n')}\n\n${request.system}`;
  return { ...request, system, messages: flatten(request.messages), tools: [], format: callFormat(request.tools) };
}

/** The shape of a reply that is one valid call, or the answer. */
export function callFormat(tools: readonly ToolSchema[]): JsonSchema {
  return { anyOf: [...tools, ANSWER].map(callSchema) };
}

/** Reads such a reply, streaming an answer as it comes. Text that is no such call passes as it is. */
export async function* readPromptedReply(chunks: AsyncIterable<ReplyChunk>): AsyncGenerator<ReplyChunk> {
  let json = '';
  let streamedTo: number | undefined;
  for await (const chunk of chunks) {
    if (chunk.type !== 'text') {
      if (chunk.type === 'end' && streamedTo === undefined && json) yield asCall(json);
      if (chunk.type === 'was-thinking') json = '';
      yield chunk;
      continue;
    }
    json += chunk.text;
    streamedTo ??= ANSWER_START.exec(json)?.[0].length;
    if (streamedTo === undefined) yield { type: 'call-started' };
    else {
      const part = STRING_PART.exec(json.slice(streamedTo))?.[0] ?? '';
      streamedTo += part.length;
      yield { type: 'text', text: JSON.parse(`"${part}"`) };
    }
  }
}

function asCall(json: string): ReplyChunk {
  const { name, arguments: args } = parseJson<{ name?: unknown; arguments?: Fields }>(json) ?? {};
  if (name === ANSWER.name && args) return { type: 'text', text: String(args.text) };
  if (typeof name === 'string' && args) return { type: 'call', call: { name, arguments: args } };
  // Some servers ignore the format.
  return { type: 'text', text: json };
}

function describe({ name, description, parameters }: ToolSchema): string {
  const required = (parameters.required ?? []) as string[];
  const names = Object.keys(parameters.properties ?? {}).map((key) => (required.includes(key) ? key : `${key}?`));
  return `- ${name}(${names.join(', ')}): ${description}`;
}

function callSchema({ name, parameters }: ToolSchema): JsonSchema {
  return {
    type: 'object',
    properties: { name: { const: name }, arguments: { ...parameters, additionalProperties: false } },
    required: ['name', 'arguments'],
    additionalProperties: false,
  };
}

/** Templates without tools know only the user and the assistant, in turn. */
function flatten(messages: readonly Message[]): Message[] {
  const flat: Message[] = [];
  for (const message of messages) {
    const last = flat.at(-1);
    if (message.role === 'assistant') {
      const calls = message.calls ?? [{ name: ANSWER.name, arguments: { text: message.content } }];
      const lines = calls.map((call) => `{"name": "${call.name}", "arguments": ${spaced(call.arguments)}}`);
      flat.push({ role: 'assistant', content: lines.join('\n'), thinking: message.thinking });
    } else if (message.role === 'user') flat.push(message);
    else {
      const content = `Result of ${message.name}:\n${message.content}`;
      if (last?.role === 'user') last.content += `\n\n${content}`;
      else flat.push({ role: 'user', content, images: message.images });
    }
  }
  return flat;
}

/** JSON spaced as models write it, so that the server's cache of the reply still matches. */
function spaced(args: Record<string, unknown>): string {
  const pairs = Object.entries(args).map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  return `{${pairs.join(', ')}}`;
}
