import type { Aids } from '../core/aids.js';
import type { ChangeTracker } from '../core/changes.js';
import type { Effect } from '../core/effect.js';
import type { Attachment } from '../core/entry.js';
import type { Emit } from '../core/events.js';
import type { Model } from '../core/model.js';
import type { Permissions, Ruling } from '../core/permission.js';
import type { Tool } from '../core/tool.js';
import type { ProjectFacts } from './system-prompt.js';

/** Everything that the agent is handed. It touches the machine through these alone. */
export interface AgentParts {
  project: string;
  model(): Model;
  think(): boolean;
  tools(signal: AbortSignal): Promise<Tool[]>;
  describeProject(): Promise<ProjectFacts>;
  /** The command that tests these files. */
  testCommand(changed: string[]): Promise<string | undefined>;
  /** A short file as it is now, if the model has seen all of that. */
  readSeen(path: string): Promise<Attachment | undefined>;
  /** Cuts a tool's text to size. */
  fitOutput(text: string, maxChars: number): Promise<string>;
  permissions: Permissions;
  tracker: ChangeTracker;
  audit(effect: Effect, ruling: Ruling, outcome?: string): void;
  aids: Aids;
  maxSteps: number;
  emit: Emit;
}
