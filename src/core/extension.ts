import type { JsonSchema, ToolCall, ToolSchema } from './conversation.js';
import type { Effect } from './effect.js';
import type { Attachment, Entry, RequestEntry, ResultEntry, UserInput } from './entry.js';
import type { ChatRequest, ReplyChunk } from './model.js';
import type { Purpose, Question, Ruling } from './permission.js';
import type { MalformedReply, Reply } from './reply.js';
import type { OnConflict, Reverted } from './session.js';
import type { SlashCommand } from './slash-command.js';
import type { ReadContext, Tool } from './tool.js';

type Awaitable<T> = T | Promise<T>;

/** What one feature adds to a session. Hooks run in the order of registration, and none can grant a permission. */
export interface Extension {
  /** Settles once it has read its files. The session opens after that. */
  ready?: Promise<void>;
  /** Asked before each request. A changed list costs the server its cache. */
  tools?(signal: AbortSignal): Awaitable<Tool[]>;
  /** Changes how a tool behaves. The model still sees its schema, so that must stay as it is. */
  wrapTool?(tool: Tool): Tool;
  commands?(): SlashCommand[];
  /** Text for the system prompt. It is fixed until the tools or the window change. */
  prompt?(maxTokens: number): Promise<string | PromptPart[]>;
  /** Names beside the project's files that can follow `@`. */
  mentionNames?(): string[];
  /** What `@name` stands for, if the name is this extension's. */
  attach?(name: string, context: ReadContext): Promise<Attachment | undefined>;
  /** What else should go along with the user's text. */
  attachTo?(text: string, context: ReadContext): Promise<Attachment[]>;
  /** Called when the user may be about to type, for work in the background. */
  onIdle?(): void;
  /** A request to send while the user types. Its reply is dropped. */
  idleRequest?(conversation: ConversationView): ChatRequest | undefined;
  /** Passes on the stream of any reply, and can end it by throwing `MalformedReply`. */
  watchReply?(chunks: AsyncIterable<ReplyChunk>, request: ChatRequest): AsyncIterable<ReplyChunk>;
  /** Called once for each reply. The filter gives the part of each piece of text that may be shown now. */
  filterText?(tools: readonly ToolSchema[]): (text: string) => string;
  /** Called once for each request, just before it enters the log, so per-request state lives in the closure. */
  onRequest?(run: Run): RunHooks;
  /** Called when the user is asked for an approval. */
  onQuestion?(question: Question): void;
  /** Called with each decision on an effect; for one that ran, afterwards and with its outcome. */
  onRuling?(effect: Effect, ruling: Ruling, outcome?: string): void;
  /** Called with the entries whose text the model no longer has in full. */
  onCompaction?(dropped: readonly Entry[]): void;
  /** Takes back the file changes of the last request or of some entries, or brings back the last that were undone. */
  revert?(what: 'undo' | 'redo' | RevertEntries, onConflict: OnConflict): Promise<Reverted | undefined>;
  close?(): Awaitable<void>;
}

/** Its label tells the user what it costs. */
export interface PromptPart {
  label: string;
  text: string;
}

export interface RevertEntries {
  entries: readonly Entry[];
  /** False where the conversation goes back too, so that the model has nothing to learn. */
  tellModel: boolean;
}

export interface RunHooks {
  /** Called once the request is in the log, before the first reply. If it throws, the request ends. */
  onStart?(): Promise<void>;
  /** Not called when the user has just spoken. A `format` holds the reply to a schema. Of two hooks, the later one decides. */
  beforeReply?(): Awaitable<{ format?: JsonSchema } | undefined>;
  /** Repairs a reply, or rejects it by throwing `MalformedReply`. */
  onReply?(reply: Reply): Reply;
  onMalformed?(error: MalformedReply): void;
  /** Called for the model's calls, before the permission check. Text that it returns is the call's result, and the call does not run. */
  beforeCall?(call: ToolCall, effect: Effect): Awaitable<string | undefined>;
  /** Called for every call, an extension's too, before the permission check. Throwing `Refused` stops it. */
  checkCall?(call: ToolCall, effect: Effect): Promise<void>;
  /** Called once an effect is allowed. What it returns is called after the effect, and gives the files that changed. */
  beforeRun?(effect: Effect, context: GuardContext): Promise<() => Promise<string[]>>;
  /** Called when all the calls of a reply have their results. */
  afterCalls?(calls: readonly MadeCall[]): Awaitable<Advice | undefined>;
  /** Advice sends the model back to work. Later hooks are then not asked. */
  onAnswer?(text: string): Awaitable<Advice | undefined>;
  /** Called however the request ends. */
  onStop?(): Promise<void>;
}

export interface ConversationView {
  /** The entries in force. */
  readonly entries: readonly Entry[];
  readonly tools: readonly Tool[];
  /** The next request to the model, or what it would be with other entries. */
  chatRequest(entries?: readonly Entry[]): ChatRequest;
  tokens(request?: ChatRequest): number;
}

/** One request, as its hooks see it. */
export interface Run {
  readonly request: RequestEntry;
  readonly conversation: ConversationView;
  /** Every call so far, those of extensions included. */
  readonly calls: readonly MadeCall[];
  readonly signal: AbortSignal;
  /** Whether the user has added to the request since it began. */
  readonly isAmended: boolean;
  /** Appends a note for the model. */
  tell(note: UserInput): void;
  record(entry: Entry): void;
  /** Does work that the user has allowed in another way, with a checkpoint like a call's. */
  checkpointed<T>(effect: Effect, work: () => Promise<T>): Promise<T>;
  /** Makes a call that passes the same checks as the model's. The user sees its result, and the model does not. */
  call(tool: string | Tool, args: Record<string, unknown>, purpose?: Purpose): Promise<ResultEntry>;
  /** Asks the model something outside the conversation, which costs the server its cache. */
  ask(request: ChatRequest): Promise<Reply>;
  /** Counts one repair by this aid in the outcome. */
  repaired(aid: string): void;
}

export interface MadeCall {
  call: ToolCall;
  result: ResultEntry;
  /** Absent where the call could not be prepared. */
  effect?: Effect;
  /** Its arguments did not fit the tool's schema. */
  invalid?: boolean;
  /** It only looked at work that is still going on, so a repeat may well tell more. */
  polled?: boolean;
  /** How long the user took to answer. */
  waitedMs?: number;
}

export interface GuardContext {
  signal: AbortSignal;
  /** Asks the user, in every mode, and throws on a no. `always` is what an answer of "always" would cover. */
  confirm(reason: string, always?: string): Promise<void>;
}

/** A note for the model, or an end to the request: as stuck, or with what the model answered to `ask`. */
export type Advice = { stuck: string } | { answer: string } | Note;

export interface Note extends UserInput {
  /** For the user: why the model is asked again. */
  problem?: string;
  /** The answer was only a step on the way, so one that follows more work replaces it. */
  unfinished?: boolean;
}
