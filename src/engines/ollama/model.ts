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
import type { Think } from '../../core/thinking.js';
import { replyLimit } from '../defaults.js';
import type { OllamaApi, ShownModel } from './api.js';
import { familyOf, thinkValue } from './family.js';
import { parseParameters, trainedWindow } from './inspect.js';
import { findWithVision } from './sizing/loaded.js';
import { fromWire, toWire } from './wire.js';

/** What Ollama uses for a model that names none. */
const DEFAULT_SAMPLING = { temperature: 0.8, top_p: 0.9 };
const DEFAULT_BATCH = 512;
/** Since 0.30 Ollama picks a batch by itself, of up to this. */
const LARGEST_OWN_BATCH = 2048;
const FIRST_VERSION_WITH_OWN_BATCH = '0.30';
/** Ollama ends a reply, with no word of why, at 30 equal tokens in a row. */
const REPEATS_TO_STOP = 25;
const NO_GRAMMARS = /structured outputs? (is|are) (unavailable|not supported)|HTTP 501/i;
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
  sampling: (think: Think) => Sampling;
  /** The session's, at its start. */
  think: Think;
  keepAlive: string;
  version?: string;
  /** Drafts with the model's own head. */
  drafts?: boolean;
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
  #hasGrammars = true;

  constructor(private readonly options: OllamaModelOptions) {
    const { api, name, shown, load } = options;
    const has = (capability: string): boolean => shown.capabilities?.includes(capability) ?? false;
    this.name = name;
    this.restartServer = options.restartServer;
    const { dropsOldThinking, alwaysThinks } = familyOf(shown);
    const own = { tools: has('tools'), thinking: has('thinking'), vision: has('vision') };
    this.can = { ...own, formatWithTools: !alwaysThinks, dropsOldThinking };
    this.sampling = { ...DEFAULT_SAMPLING, ...parseParameters(shown.parameters), ...options.sampling(options.think) };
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
      ...this.#common(request.think, request.maxTokens),
      ...toWire(request, familyOf(shown)),
      think: this.can.thinking && thinkValue(request.think, shown),
      format: this.#hasGrammars ? request.format : undefined,
    };
    let [last, repeats] = ['', 0];
    try {
      for await (const line of api.chat(body, signal)) {
        const piece = (line.message?.thinking || line.message?.content || '').trim();
        [last, repeats] = [piece, piece === last ? repeats + 1 : 1];
        if (line.done) this.#reportLoad();
        yield* fromWire(line);
      }
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      this.#mayHang = error.kind === 'bad-call';
      if (error.kind === 'transient' && repeats >= REPEATS_TO_STOP) throw new ModelError('repeats', error.message);
      if (!body.format || !NO_GRAMMARS.test(error.message)) throw error;
      this.#hasGrammars = false;
      this.can.formatWithTools = false;
      throw new ModelError('transient', error.message, 0);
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
    const picksBatch = isAtLeast(this.options.version ?? '0', FIRST_VERSION_WITH_OWN_BATCH);
    const { window, batch = picksBatch ? LARGEST_OWN_BATCH : DEFAULT_BATCH } = this.#load;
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
  #common(think: Think, num_predict = replyLimit(this)): OllamaRequest & { truncate: false; shift: false } {
    const { sampling, keepAlive, shown, drafts } = this.options;
    // Ollama's default of 1.1 penalises recent text, and an edit has to copy recent text exactly.
    const repeat_penalty = /^repeat_penalty\s/m.test(shown.parameters ?? '') ? undefined : 1;
    const load = { num_ctx: this.window, num_batch: this.#load.batch, draft_num_predict: drafts ? 2 : undefined };
    const options = { repeat_penalty, ...sampling(think), ...load, num_predict };
    return { model: this.name, truncate: false, shift: false, keep_alive: keepAlive, options };
  }

  async #clearHang(signal: AbortSignal): Promise<void> {
    const { api } = this.options;
    const version = await api.version(signal);
    if (!isAtLeast(version, FIRST_VERSION_WITHOUT_HANG)) await api.unload(this.#common(false), signal);
    this.#mayHang = false;
  }
}
