import type { AssistantMessage, Image, Message, ToolSchema } from '../../core/conversation.js';
import type { ChatRequest } from '../../core/model.js';

type ReasoningField = 'reasoning_content' | 'reasoning';

/** A reply's `providerState`. Each server wants its reasoning back in the form in which it sent it. */
export interface ReasoningState {
  reasoningField?: ReasoningField;
  /** OpenRouter's signed or encrypted reasoning. */
  reasoningDetails?: object[];
}

export interface ReasoningForm {
  /** Carries reasoning that came in no field, such as that from inline tags. */
  fallback?: ReasoningField;
  /** The server refuses a reply that comes back without the field. */
  always?: boolean;
}

export function toWire({ system, messages, tools, format }: ChatRequest, form: ReasoningForm = {}): object {
  return {
    messages: [{ role: 'system', content: system }, ...wireMessages(messages, form)],
    tools: tools.length ? tools.map(wireTool) : undefined,
    response_format: format && { type: 'json_schema', json_schema: { name: 'reply', schema: format } },
  };
}

function wireTool({ name, description, parameters }: ToolSchema): object {
  return { type: 'function', function: { name, description, parameters } };
}

function* wireMessages(messages: readonly Message[], form: ReasoningForm): Generator<object> {
  let pictures: Image[] = [];
  for (const [index, message] of messages.entries()) {
    if (message.role === 'user') yield userMessage(message.content, message.images);
    else if (message.role === 'assistant') yield assistantMessage(message, form);
    else {
      yield { role: 'tool', tool_call_id: message.callId, content: message.content };
      pictures.push(...(message.images ?? []));
    }
    if (!pictures.length || messages[index + 1]?.role === 'tool') continue;
    // Only a user's message can hold a picture, and strict templates want an assistant's turn before it.
    yield { role: 'assistant', content: 'Waiting for the image.' };
    yield userMessage('The image from the tool:', pictures);
    pictures = [];
  }
}

function userMessage(text: string, images: Image[] = []): object {
  const parts = images.map(({ mediaType, base64 }) => ({
    type: 'image_url',
    image_url: { url: `data:${mediaType};base64,${base64}` },
  }));
  return { role: 'user', content: parts.length ? [{ type: 'text', text }, ...parts] : text };
}

function assistantMessage(
  { content, thinking, calls, providerState }: AssistantMessage,
  { fallback, always }: ReasoningForm,
): object {
  const { reasoningField = fallback, reasoningDetails } = (providerState ?? {}) as ReasoningState;
  return {
    role: 'assistant',
    content,
    ...(reasoningField && (thinking || always) && { [reasoningField]: thinking ?? '' }),
    reasoning_details: reasoningDetails,
    tool_calls: calls?.length
      ? calls.map(({ id, name, arguments: args }) => ({
          id,
          type: 'function',
          function: { name, arguments: JSON.stringify(args) },
        }))
      : undefined,
  };
}
