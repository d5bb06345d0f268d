import type Anthropic from '@anthropic-ai/sdk';
import type { AssistantMessage, Image, Message } from '../../core/conversation.js';
import type { ChatRequest } from '../../core/model.js';

type WireBlock = Anthropic.ContentBlockParam;
export type Thought = Anthropic.ThinkingBlockParam | Anthropic.RedactedThinkingBlockParam;

/** A reply's `providerState`: its signed thinking, and where its text and calls stood in between. */
export interface ThinkingState {
  /** A signature holds only for the model that made it. */
  signedBy: string;
  layout: (Thought | 'text' | 'tool_use')[];
}

const CACHE = { cache_control: { type: 'ephemeral' } } as const;

export function toWire({ system, messages, tools, format }: ChatRequest, model: string) {
  const turns: { role: 'user' | 'assistant'; content: WireBlock[] }[] = [];
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const content = blocksOf(message, model);
    const last = turns.at(-1);
    // The results of parallel calls belong in one turn, and an empty turn is refused.
    if (last?.role === role) last.content.push(...content);
    else if (content.length) turns.push({ role, content });
  }
  // One cache mark covers the tools and the system prompt, which outlive a compaction; the other all the rest.
  const newest = turns.findLast(({ role }) => role === 'user')?.content.at(-1);
  if (newest) Object.assign(newest, CACHE);
  const schemas = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: { ...parameters, type: 'object' as const },
  }));
  return {
    system: system ? textBlocks(system).map((block) => ({ ...block, ...CACHE })) : undefined,
    messages: turns,
    tools: schemas.length ? schemas : undefined,
    output_config: format && { format: { type: 'json_schema' as const, schema: format } },
  };
}

function blocksOf(message: Message, model: string): WireBlock[] {
  if (message.role === 'assistant') return assistantBlocks(message, model);
  const images = (message.images ?? []).map(imageBlock);
  const parts = [...textBlocks(message.content), ...images];
  if (message.role === 'user') return parts;
  const content = images.length ? parts : message.content;
  const is_error = message.content.startsWith('Error:') || undefined;
  return [{ type: 'tool_result', tool_use_id: safeId(message.callId), content, is_error }];
}

function assistantBlocks({ content, calls = [], providerState }: AssistantMessage, model: string): WireBlock[] {
  const state = providerState as Partial<ThinkingState> | undefined;
  const text: WireBlock[] = textBlocks(content);
  const uses: WireBlock[] = calls.map(({ id, name, arguments: input }) => ({
    type: 'tool_use',
    id: safeId(id),
    name,
    input,
  }));
  // A turn may not consist of thinking alone.
  const layout = state?.signedBy === model && text.length + uses.length > 0 ? (state.layout ?? []) : [];
  const placed = layout.flatMap(
    (slot) => (slot === 'text' ? text.shift() : slot === 'tool_use' ? uses.shift() : slot) ?? [],
  );
  return [...placed, ...text, ...uses];
}

function textBlocks(text: string): Anthropic.TextBlockParam[] {
  return text.trim() ? [{ type: 'text', text }] : [];
}

function imageBlock({ mediaType, base64 }: Image): Anthropic.ImageBlockParam {
  const media_type = mediaType as Anthropic.Base64ImageSource['media_type'];
  return { type: 'image', source: { type: 'base64', media_type, data: base64 } };
}

/** A session may have begun on a server whose ids hold other characters, as `functions.grep:0` does. */
function safeId(id: string): string {
  return id.replace(/[^\w-]/g, '_');
}
