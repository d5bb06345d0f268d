import type { Config } from '../config/load.js';
import type { Settings } from '../config/settings.js';
import type { Emit } from '../core/events.js';
import type { Finding } from '../core/finding.js';
import type { Connection } from '../core/model.js';
import type { ListedModel } from '../core/session.js';

/** One kind of server. What a model on it can do is in the `Model` that `connect` gives. */
export interface Engine {
  connect(config: Config, emit: Emit, signal: AbortSignal): Promise<Connection>;
  listModels(config: Config, signal: AbortSignal): Promise<ListedModel[]>;
  /** Checks the server, and the model as a session would take it. Nothing is loaded, and nothing thrown. */
  diagnose(config: Config): Promise<AsyncIterable<Finding>>;
  /** Whether a session cannot start until `setUp` has run. */
  needsSetup(config: Config): boolean;
  /** Gets a model running on the terminal, and saves it as the default. False if the user declines. */
  setUp(config: Config, options?: SetupOptions): Promise<boolean>;
  /** What `lcode tune` may try for the model. Absent where lcode has no say in how the server runs. */
  tunings?(config: Config): Promise<Tuning[]>;
  /** Where its requests go, and the credentials that go with them. */
  address(config: Config): Promise<{ url: string; headers: Record<string, string> }>;
}

/** Settings that may make a model faster, or slower. */
export type Tuning = Pick<Settings, 'draft' | 'num_batch'>;

export interface SetupOptions {
  model?: string;
  /** Takes the default answer to each question. */
  yes?: boolean;
}
