import { type Entry, entriesInForce, type Log, type PromptEntry } from '../core/entry.js';
import type { ChatRequest } from '../core/model.js';
import type { Tool } from '../core/tool.js';
import { bytesOf, Meter } from './context/meter.js';
import { type Cut, messagesOf } from './history.js';
import type { AgentParts } from './parts.js';
import { Pace } from './stream/pace.js';
import { systemPrompt } from './system-prompt.js';

/** One log, and the requests to the model that follow from it. */
export class Conversation {
  readonly meter = new Meter();
  readonly pace = new Pace();
  /** The tools on offer, as of the last `refreshPrompt`. */
  tools: Tool[] = [];
  #entries: Entry[];
  #externalTools = true;

  constructor(
    readonly log: Log,
    readonly parts: AgentParts,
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
      this.parts.emit({ type: 'reset', entries: this.#entries.slice() });
    } else {
      this.#entries.push(entry);
      this.parts.emit({ type: 'entry', entry });
    }
  }

  /** Keeps the stored prompt, and with it the server's cache, unless the tools have changed. */
  async refreshPrompt(signal: AbortSignal): Promise<void> {
    const { parts } = this;
    this.tools = (await parts.tools(signal)).filter((tool) => this.#externalTools || !tool.external);
    const tools = this.tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
    const isCurrent = (): boolean => JSON.stringify(this.#prompt()?.tools) === JSON.stringify(tools);
    if (isCurrent()) return;
    const options = { readOnly: parts.permissions.mode === 'read-only', window: parts.model().window };
    const system = systemPrompt(await parts.describeProject(), options);
    // A warm-up may have got there first.
    if (!isCurrent()) this.record({ type: 'prompt', system, tools });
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
    // The pictures of an earlier model would be ignored or refused by one that cannot see.
    const visible = this.parts.model().can.vision ? messages : messages.map((m) => ({ ...m, images: undefined }));
    return { system, tools, messages: visible, think: this.parts.think() };
  }

  tokens(request = this.chatRequest()): number {
    return this.meter.tokens(bytesOf(request));
  }

  #prompt(): PromptEntry | undefined {
    return this.#entries.findLast((entry) => entry.type === 'prompt');
  }
}
