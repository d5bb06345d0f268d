import type { Capabilities, Sampling } from '../../core/model.js';
import type { Think } from '../../core/thinking.js';
import type { Endpoint } from './endpoint.js';

export type ServerKind = 'llama.cpp' | 'vllm' | 'lm-studio' | 'ollama';

/** What a server tells of one model. Whatever it does not tell is left out. */
export interface Facts {
  kind?: ServerKind;
  /** As loaded, which can be far less than the model was trained for. */
  window?: number;
  maxOutput?: number;
  can?: Partial<Capabilities>;
  /** The ways in which Anthropic's API lets this model think. */
  thinkingTypes?: string[];
  /** Where the server passes the conversation on to. */
  remoteHost?: string;
}

/** All that an adapter needs. */
export interface ServedModel extends Facts {
  endpoint: Endpoint;
  name: string;
  window: number;
  can: Capabilities;
  sampling: Sampling;
  /** Where it differs with the mode of reasoning. */
  samplingFor?(think: Think): Sampling;
}
