import type { ChatRequest as OllamaRequest } from 'ollama/browser';
import { sameModel } from '../../catalog/catalog.js';
import { isLoopback } from '../../core/hosts.js';
import {
  type Capabilities,
  type ChatRequest,
  type Model,
  ModelError,
  type ReplyChunk,
  type Sampling,
} from '../../core/model.js';
import { formatWindow, isAtLeast } from '../../core/text.js';
import { replyLimit } from '../defaults.js';
import type { OllamaApi, ShownModel } from './api.js';
import { parseParameters, trainedWindow } from './inspect.js';
import { findWithVision } from './sizing/loaded.js';
import { fromWire, toWire } from './wire.js';

/** What Ollama uses for a model that names none. */
const DEFAULT_SAMPLING = { temperature: 0.8, top_p: 0.9 };
const DEFAULT_BATCH = 512;
const SMALLEST_WINDOW = 4096;
/** Before this version, a tool-parse error can hang every later request to the model. */
const FIRST_VERSION_WITHOUT_HANG = '0.32.15';

/** What decides the memory that a model takes. */
export interface Load {
  window: number;
  batch?: number;
}

export interface OllamaModelOptions {
  api: OllamaApi;
  name: string;
  shown: ShownModel;
  load: Load;
  sampling: Sampling;
  keepAlive: string;
  restartServer?: Model['restartServer'];
  /** Called after the first whole reply, and again after the first that follows a `shrink`. */
  onLoaded?(load: Load, shrunk: boolean): void;
}

export class OllamaModel implements Model {
  readonly name: string;
  readonly can: Capabilities;
  readonly sampling: Sampling;
  readonly loaded?: Model['loaded'];
  readonly remoteHost?: string;
  readonly restartServer?: Model['restartServer'];
  #withVision?: Promise<string | undefined>;
  #load: Load;
  #shrunk = false;
  #reported = false;
  #mayHang = false;

  constructor(private readonly options: OllamaModelOptions) {
    const { api, name, shown, load } = options;
    const has = (capability: string): boolean => shown.capabilities?.includes(capability) ?? false;
    this.name = name;
    this.restartServer = options.restartServer;
    this.can = { tools: has('tools'), thinking: has('thinking'), vision: has('vision'), formatWithTools: true };
    this.sampling = { ...DEFAULT_SAMPLING, ...parseParameters(shown.parameters), ...options.sampling };
    if (!shown.remote_host) this.loaded = (signal) => this.#loaded(signal);
    this.remoteHost = shown.remote_host ?? (isLoopback(api.url) ? undefined : new URL(api.url).host);
    this.#load = { ...load, window: Math.min(load.window, trainedWindow(shown) ?? load.window) };
  }

  get window(): number {
    return this.#load.window;
  }

  async *chat(request: ChatRequest, signal: AbortSignal): AsyncGenerator<ReplyChunk> {
    const { api, shown } = this.options;
    if (this.#mayHang) await this.#clearHang(signal);
    const body = {
      ...this.#common(request.maxTokens),
      ...toWire(request, String(shown.model_info?.['general.architecture'])),
      think: request.think && this.can.thinking,
      format: request.format,
    };
    try {
      for await (const line of api.chat(body, signal)) {
        if (line.done) this.#reportLoad();
        yield* fromWire(line);
      }
    } catch (error) {
      this.#mayHang = error instanceof ModelError && error.kind === 'bad-call';
      throw error;
    }
  }

  /** The answer is kept, so that the tools stay the same. */
  withVision(): Promise<string | undefined> {
    this.#withVision ??= findWithVision(this.options.api, this.name);
    return this.#withVision;
  }

  async #loaded(signal: AbortSignal): ReturnType<NonNullable<Model['loaded']>> {
    const row = (await this.options.api.loaded(signal)).find(({ name }) => sameModel(name, this.name));
    return row && { bytes: row.size, window: row.context_length };
  }

  shrink(): string | undefined {
    const { window, batch = DEFAULT_BATCH } = this.#load;
    if (batch > DEFAULT_BATCH) return this.#shrinkTo({ window, batch: DEFAULT_BATCH }, `a batch of ${DEFAULT_BATCH}`);
    if (window <= SMALLEST_WINDOW) return undefined;
    const halved = Math.max(SMALLEST_WINDOW, Math.floor(window / 2));
    return this.#shrinkTo({ ...this.#load, window: halved }, `a window of ${formatWindow(halved)}`);
  }

  #shrinkTo(load: Load, description: string): string {
    this.#load = load;
    this.#shrunk = true;
    this.#reported = false;
    return description;
  }

  #reportLoad(): void {
    if (!this.#reported) this.options.onLoaded?.(this.#load, this.#shrunk);
    this.#reported = true;
  }

  /** The same on every request: a change makes Ollama reload the model, and the defaults cut the conversation silently. */
  #common(num_predict = replyLimit(this)): OllamaRequest & { truncate: false; shift: false } {
    const { sampling, keepAlive, shown } = this.options;
    // Ollama's default of 1.1 penalises recent text, and an edit has to copy recent text exactly.
    const repeat_penalty = /^repeat_penalty\s/m.test(shown.parameters ?? '') ? undefined : 1;
    const options = { repeat_penalty, ...sampling, num_ctx: this.window, num_batch: this.#load.batch, num_predict };
    return { model: this.name, truncate: false, shift: false, keep_alive: keepAlive, options };
  }

  async #clearHang(signal: AbortSignal): Promise<void> {
    const { api } = this.options;
    const version = await api.version(signal);
    if (!isAtLeast(version, FIRST_VERSION_WITHOUT_HANG)) await api.unload(this.#common(), signal);
    this.#mayHang = false;
  }
}
