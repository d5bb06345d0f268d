import type { Emit } from '../core/events.js';
import type { Extension } from '../core/extension.js';
import type { Model } from '../core/model.js';
import type { Permissions } from '../core/permission.js';
import type { Think } from '../core/thinking.js';

/** The agent reaches the machine through these alone. */
export interface AgentOptions {
  model(): Model;
  think(): Think;
  permissions: Permissions;
  extensions: readonly Extension[];
  emit: Emit;
  maxSteps: number;
  unattended?: true;
  /** Cuts a tool's text to size. */
  fitOutput(text: string, maxChars: number): Promise<string>;
  /** How the user changes the window and the limit of steps, and lists smaller models. For messages. */
  controls: Record<'window' | 'maxSteps' | 'models', string>;
}
