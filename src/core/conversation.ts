/** The conversation in a form that belongs to no provider. */

export type JsonSchema = Record<string, unknown>;

export interface ToolSchema {
  name: string;
  description: string;
  parameters: JsonSchema;
}

export interface ToolCall {
  id: string;
  name: string;
  arguments: Record<string, unknown>;
}

export interface Image {
  mediaType: string;
  base64: string;
}

export interface UserMessage {
  role: 'user';
  content: string;
  /** Said by lcode within a request, and so no new turn of the user's. */
  reminder?: boolean;
  images?: Image[];
}

export interface AssistantMessage {
  role: 'assistant';
  content: string;
  thinking?: string;
  calls?: ToolCall[];
  /** JSON that only its provider understands and wants back intact, such as signed thinking blocks. */
  providerState?: unknown;
}

export interface ToolMessage {
  role: 'tool';
  callId: string;
  name: string;
  content: string;
  images?: Image[];
}

export type Message = UserMessage | AssistantMessage | ToolMessage;
