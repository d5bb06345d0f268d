import type { JsonSchema, Message, ToolSchema } from './conversation.js';
import { UserError } from './errors.js';
import type { Think } from './thinking.js';

/** One model on one server. The loop knows no more of a provider than this. */
export interface Model {
  readonly name: string;
  /** The tokens that prompt and reply may fill together. `shrink` can lower it. */
  readonly window: number;
  readonly can: Capabilities;
  /** What it samples with, as far as that is known. */
  readonly sampling: Sampling;
  /** The host that receives the conversation, when that is not this machine. */
  readonly remoteHost?: string;
  /** Streams one reply, `end` last. Throws `ModelError`, and never retries; an abort closes the connection at once. */
  chat(request: ChatRequest, signal: AbortSignal): AsyncIterable<ReplyChunk>;
  /** How the weights are loaded, if they are, where the server tells. */
  loaded?(signal: AbortSignal): Promise<{ bytes: number; window?: number } | undefined>;
  /** The name of the same weights with their vision projector, where this model was made without it. */
  withVision?(): Promise<string | undefined>;
  /** Starts its server again, if that is lcode's to start. */
  restartServer?(signal: AbortSignal): Promise<void>;
  /** Asks for less memory from now on and says how, or returns nothing when it cannot go lower. */
  shrink?(): string | undefined;
}

/** A model, and whatever has to be let go when the session is done with it. */
export interface Connection {
  model: Model;
  close(): Promise<void>;
}

export interface Capabilities {
  tools: boolean;
  thinking: boolean;
  vision: boolean;
  /** Takes a `format` in a request that also has tools. */
  formatWithTools?: boolean;
  /** Its template leaves out the reasoning from before the user's last turn. */
  dropsOldThinking?: boolean;
  /** Its server tells when a call begins, so a silence before that is a stall. */
  streamsCalls?: boolean;
  /** Its server closes reasoning at the budget, within the reply. */
  closesThinking?: boolean;
  /** The largest image, where the server takes less than most. */
  maxImageMib?: number;
}

export interface ChatRequest {
  system: string;
  /** Starts with a user message; every call has its result; a user message follows only an assistant's. */
  messages: readonly Message[];
  tools: readonly ToolSchema[];
  think: Think;
  maxTokens?: number;
  /** Holds the reply to JSON of this shape. */
  format?: JsonSchema;
}

/** A call as the model made it. `arguments` is the raw text where that was not valid JSON. */
export interface RawCall {
  id?: string;
  name: string;
  arguments: unknown;
  /** Why it must not run, in words for the model. */
  fault?: string;
}

export type ReplyChunk =
  | { type: 'text'; text: string }
  | { type: 'thinking'; text: string }
  /** Tokens of the prompt, on servers that tell while they read. `done` includes those that were `cached`. */
  | { type: 'progress'; total: number; cached: number; done: number }
  /** The text so far has turned out to be reasoning, and the calls so far to be drafts. */
  | { type: 'was-thinking' }
  /** One or more calls are about to come. With `streamsCalls`, the model is still writing the first. */
  | { type: 'call-started' }
  | { type: 'call'; call: RawCall }
  | { type: 'end'; reason: 'stop' | 'length'; usage: Usage; providerState?: unknown };

/** Ends a stream that lcode stops. Local servers stream a token at a time, and give their counts only at the end. */
export function earlyEnd(pieces: number): ReplyChunk {
  return { type: 'end', reason: 'stop', usage: { inputTokens: 0, outputTokens: pieces, readMs: 0, writeMs: 0 } };
}

/** What the server reports. Zero stands for "not reported". */
export interface Usage {
  /** The whole prompt, cached or not. */
  inputTokens: number;
  outputTokens: number;
  readMs: number;
  writeMs: number;
}

export type ModelErrorKind =
  /** Worth the same request again: a busy server, a broken stream. */
  | 'transient'
  /** Nothing answers at the server's address. In the middle of a session, it is most likely restarting. */
  | 'unreachable'
  /** The prompt is longer than the window. */
  | 'overflow'
  /** The server could not parse the model's tool call. */
  | 'bad-call'
  /** The server stopped a reply that repeated one token. */
  | 'repeats'
  /** The server could not turn the tool schemas into a grammar. */
  | 'bad-schema'
  | 'out-of-memory'
  | 'fatal';

export class ModelError extends UserError {
  constructor(
    readonly kind: ModelErrorKind,
    message: string,
    /** The wait that the server asked for. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** Sampling settings, under the names that the servers share. */
export interface Sampling {
  temperature?: number;
  top_p?: number;
  top_k?: number;
  min_p?: number;
  presence_penalty?: number;
  repeat_penalty?: number;
  seed?: number;
}
