import { parseLayer } from '../config/layer.js';
import type { Config } from '../config/load.js';
import type { Emit } from '../core/events.js';
import type { Connection, Model } from '../core/model.js';
import type { ListedModel, ModelChange } from '../core/session.js';
import { engineFor } from '../engines/index.js';

/** The model that a session uses now, which the user can change. */
export class ModelChoice {
  private constructor(
    public config: Config,
    private connection: Connection,
    private readonly emit: Emit,
  ) {}

  static async open(config: Config, emit: Emit, signal: AbortSignal): Promise<ModelChoice> {
    return new ModelChoice(config, await engineFor(config).connect(config, emit, signal), emit);
  }

  get model(): Model {
    return this.connection.model;
  }

  list(signal: AbortSignal): Promise<ListedModel[]> {
    return engineFor(this.config).listModels(this.#with({ model: this.model.name }), signal);
  }

  /** Connects to another model on the same server, leaving the choice as it is. */
  connectTo(name: string, signal: AbortSignal): Promise<Connection> {
    return engineFor(this.config).connect(this.#with({ model: name }), this.emit, signal);
  }

  async change(change: ModelChange, signal: AbortSignal): Promise<void> {
    const config = this.#with(change);
    const old = this.connection;
    if (change.model || change.context) {
      this.connection = await engineFor(config).connect(config, this.emit, signal);
      await old.close();
    }
    this.config = config;
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  #with(change: ModelChange): Config {
    return { ...this.config, settings: { ...this.config.settings, ...parseLayer(change, 'Not changed').values } };
  }
}
