import type { Config } from '../../config/load.js';
import type { Emit } from '../../core/events.js';
import type { Connection, Model } from '../../core/model.js';
import type { Session } from '../../core/session.js';
import { connect } from './connect.js';

export type ModelChange = Parameters<Session['reconfigure']>[0];

/** The model that a session uses now, which the user can change. */
export class ModelChoice {
  private constructor(
    private config: Config,
    private connection: Connection,
    private readonly emit: Emit,
  ) {}

  static async open(config: Config, emit: Emit, signal: AbortSignal): Promise<ModelChoice> {
    return new ModelChoice(config, await connect(config, emit, signal), emit);
  }

  get model(): Model {
    return this.connection.model;
  }

  get think(): boolean {
    return this.config.settings.think;
  }

  /** Connects to another model on the same server, leaving the choice as it is. */
  connectTo(name: string, signal: AbortSignal): Promise<Connection> {
    return connect(this.#with({ model: name }), this.emit, signal);
  }

  /** A change that fails leaves all as it was. */
  async change(change: ModelChange, signal: AbortSignal): Promise<void> {
    const config = this.#with(change);
    const old = this.connection;
    if (change.model || change.context) {
      this.connection = await connect(config, this.emit, signal);
      await old.close();
    }
    this.config = config;
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  #with(change: ModelChange): Config {
    return { ...this.config, settings: { ...this.config.settings, ...change } };
  }
}
