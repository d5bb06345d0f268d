import { escapeControlTokens } from '../core/control-tokens.js';
import { type Entry, entriesInForce, type Log, type PromptEntry } from '../core/entry.js';
import type { ConversationView, PromptPart } from '../core/extension.js';
import type { ChatRequest } from '../core/model.js';
import type { Tool } from '../core/tool.js';
import { limitsFor } from './context/limits.js';
import { bytesOf, TokenCounter } from './context/token-counter.js';
import { type Cut, messagesOf } from './history.js';
import type { AgentOptions } from './options.js';
import { Pace } from './stream/pace.js';

/** One log, and the requests to the model that follow from it. */
export class Conversation implements ConversationView {
  readonly counter = new TokenCounter();
  readonly pace = new Pace();
  /** The tools on offer, as of the last `refreshPrompt`. */
  tools: Tool[] = [];
  #entries: Entry[];
  #externalTools = true;

  constructor(
    readonly log: Log,
    readonly options: AgentOptions,
  ) {
    this.#entries = entriesInForce(log.entries);
  }

  /** The entries in force. */
  get entries(): readonly Entry[] {
    return this.#entries;
  }

  record(entry: Entry): void {
    this.log.append(entry);
    if (entry.type === 'rewind') {
      this.#entries = entriesInForce(this.log.entries);
      this.options.emit({ type: 'reset', entries: this.#entries.slice() });
    } else {
      this.#entries.push(entry);
      this.options.emit({ type: 'entry', entry });
    }
  }

  /** Keeps the stored prompt, and with it the server's cache, unless the tools or the window have changed. */
  async refreshPrompt(signal: AbortSignal): Promise<void> {
    const { extensions, model } = this.options;
    const offered = await Promise.all(extensions.map((extension) => extension.tools?.(signal) ?? []));
    this.tools = offered
      .flat()
      .filter((tool) => this.#externalTools || !tool.external)
      .map((tool) => extensions.reduce((inner, extension) => extension.wrapTool?.(inner) ?? inner, tool));
    const tools = this.tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
    const { window } = model();
    const isCurrent = (): boolean => {
      const prompt = this.#prompt();
      const fits = prompt?.window ? prompt.window === window : this.tokens(this.chatRequest([])) < window / 3;
      return fits && JSON.stringify(prompt?.tools) === JSON.stringify(tools);
    };
    if (isCurrent()) return;
    const system = (await this.promptParts()).map(({ text }) => text).join('\n\n');
    // Idle work may have got there first.
    if (isCurrent()) return;
    this.pace.rewritten(0, 'the tools or the window changed');
    this.record({ type: 'prompt', system, tools, window });
  }

  /** What the system prompt would be made of now. */
  async promptParts(): Promise<Partial<PromptPart>[]> {
    const { extensions, model } = this.options;
    const given = await Promise.all(
      extensions.map((extension) => extension.prompt?.(limitsFor(model().window).prompt) ?? []),
    );
    return given
      .flatMap<Partial<PromptPart>>((parts) => (typeof parts === 'string' ? { text: parts } : parts))
      .flatMap(({ label, text }) => (text ? [{ label, text: escapeControlTokens(text) }] : []));
  }

  /** Called when a request has ended. Some templates will then drop its reasoning, and all after that is read again. */
  endTurn(): void {
    const first = this.#entries.findLastIndex(({ type }) => type === 'request');
    const hasThought = this.#entries.slice(first).some((entry) => entry.type === 'reply' && entry.thinking);
    if (!hasThought || !this.options.model().can.dropsOldThinking) return;
    const kept = this.tokens(this.chatRequest(this.#entries.slice(0, first + 1)));
    this.pace.rewritten(kept, "the model's template drops earlier reasoning");
  }

  /** Goes on without the tools from outside, and says whether there were any. */
  async withdrawExternalTools(signal: AbortSignal): Promise<boolean> {
    if (!this.tools.some((tool) => tool.external)) return false;
    this.#externalTools = false;
    await this.refreshPrompt(signal);
    return true;
  }

  /** The next request, or what it would be with other entries or another cut. */
  chatRequest(entries = this.entries, cut?: Cut): ChatRequest {
    const { system = '', tools = [] } = this.#prompt() ?? {};
    const messages = messagesOf(entries, cut);
    const { vision, dropsOldThinking } = this.options.model().can;
    const lastTurn = dropsOldThinking ? messages.findLastIndex((m) => m.role === 'user' && !m.reminder) : -1;
    const visible = messages.map((message, index) => ({
      ...message,
      // The pictures of an earlier model would be ignored or refused by one that cannot see.
      ...(!vision && { images: undefined }),
      // What the template leaves out must not be counted.
      ...(index < lastTurn && { thinking: undefined }),
    }));
    return { system, tools, messages: visible, think: this.options.think() };
  }

  tokens(request = this.chatRequest()): number {
    return this.counter.tokens(bytesOf(request));
  }

  #prompt(): PromptEntry | undefined {
    return this.#entries.findLast((entry) => entry.type === 'prompt');
  }
}
