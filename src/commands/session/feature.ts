import type { Config } from '../../config/load.js';
import type { Image } from '../../core/conversation.js';
import type { Attachment } from '../../core/entry.js';
import type { Emit } from '../../core/events.js';
import type { Model } from '../../core/model.js';
import type { SlashCommand } from '../../core/slash-command.js';
import type { Tool } from '../../core/tool.js';

/** What one part of lcode adds to a session. */
export interface Feature {
  /** Asked before each request. A changed list costs the server its cache. */
  tools?(signal: AbortSignal): Tool[] | Promise<Tool[]>;
  commands?(): SlashCommand[];
  mentionNames?(): string[];
  /** What `@name` stands for, if the name is this feature's. */
  attach?(name: string, signal: AbortSignal, maxChars?: number): Promise<Attachment | undefined>;
  close?(): void | Promise<void>;
}

export interface FeatureContext {
  config: Config;
  /** Whether there is somebody to ask. */
  interactive: boolean;
  emit: Emit;
  /** The model in use, which the user can change. */
  model(): Model;
  /** Makes pictures fit for that model: as they are if it sees, else as text. */
  presentImages(images: Image[], signal: AbortSignal): Promise<{ text: string; images?: Image[] }>;
}
