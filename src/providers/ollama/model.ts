import { isLoopback } from '../../core/hosts.js';
import {
  type Capabilities,
  type ChatRequest,
  type Model,
  ModelError,
  type ReplyChunk,
  type Sampling,
} from '../../core/model.js';
import { fullModelName, type LoadedModel, type OllamaApi, type ShownModel } from '../../core/ollama.js';
import { formatWindow } from '../../core/text.js';
import { trainedWindow } from './inspect.js';
import { type ChatLine, fromWire, toWire } from './wire.js';

const DEFAULT_BATCH = 512;
const SMALLEST_WINDOW = 4096;
/** Ollama sends nothing while a call is written, so only a limit ends one that never stops. */
const MAX_REPLY_TOKENS = 32_768;
/** Before this version, a tool-parse error can hang every later request to the model. */
const FIRST_VERSION_WITHOUT_HANG = [0, 32, 15];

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
  readonly parameters?: number;
  readonly remoteHost?: string;
  readonly restartServer?: Model['restartServer'];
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
    this.parameters = Number(shown.model_info?.['general.parameter_count']) || undefined;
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
      for await (const line of api.stream<ChatLine>('/api/chat', body, signal)) {
        if (line.done) this.#reportLoad();
        yield* fromWire(line);
        if (line.done) return;
      }
    } catch (error) {
      this.#mayHang = error instanceof ModelError && error.kind === 'bad-call';
      throw error;
    }
    throw new ModelError('transient', 'Ollama ended the reply before it was complete.');
  }

  async isLoaded(signal: AbortSignal): Promise<boolean> {
    const { models } = await this.options.api.get<{ models: LoadedModel[] }>('/api/ps', signal);
    return (
      Boolean(this.options.shown.remote_host) || models.some((m) => fullModelName(m.name) === fullModelName(this.name))
    );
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
  #common(maxTokens = Math.min(MAX_REPLY_TOKENS, Math.floor(this.window / 2))): object {
    const { sampling, keepAlive, shown } = this.options;
    // Ollama's default of 1.1 penalises recent text, and an edit has to copy recent text exactly.
    const repeat_penalty = /^repeat_penalty\s/m.test(shown.parameters ?? '') ? undefined : 1;
    return {
      model: this.name,
      truncate: false,
      shift: false,
      keep_alive: keepAlive,
      options: {
        repeat_penalty,
        ...sampling,
        num_ctx: this.window,
        num_batch: this.#load.batch,
        num_predict: maxTokens,
      },
    };
  }

  async #clearHang(signal: AbortSignal): Promise<void> {
    const { api } = this.options;
    const { version } = await api.get<{ version: string }>('/api/version', signal);
    const differences = FIRST_VERSION_WITHOUT_HANG.map(
      (part, i) => Number.parseInt(version.split('.')[i] ?? '', 10) - part,
    );
    if ((differences.find(Boolean) ?? 0) < 0) {
      await api.post('/api/chat', { ...this.#common(), messages: [], keep_alive: 0 }, signal);
    }
    this.#mayHang = false;
  }
}
