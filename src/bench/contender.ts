import type { PinnedSampling } from './exchange.js';
import type { Server } from './meter.js';

/** An agent with a model. */
export interface Contender {
  name: string;
  agent: AgentProgram;
  model: BenchModel;
}

export interface AgentProgram {
  /** Changes whenever the agent may behave differently. */
  id: string;
  /** What it needs to read in the sandbox, besides the system's programs. */
  readable: string[];
  /** The program that works on a task in its current folder. */
  launch(job: Launch): { argv: string[]; env: NodeJS.ProcessEnv };
  /** What an agent that reports on itself says of its attempt. */
  account?(output: string): Account;
}

export interface Launch {
  text: string;
  model: BenchModel;
  /** Stands for the server's URL. */
  url: string;
  /** An empty folder for the agent's own files. */
  scratch: string;
  maxSteps: number;
}

export interface Account {
  ending?: string;
  tool_errors?: number;
  mended?: string[];
}

export interface BenchModel {
  /** As the user gave it. */
  name: string;
  /** As the server knows it. */
  servedName: string;
  server: Server;
  window: number;
  sampling: PinnedSampling;
  /** Loads the model, and gives the tokens a second at which it reads a prompt that no cache holds. */
  measureReading(signal: AbortSignal): Promise<number | undefined>;
  /** How it is loaded now, where the server tells. */
  loaded(signal: AbortSignal): Promise<{ bytes: number; window?: number } | undefined>;
}

export interface Limits {
  maxSteps: number;
  timeoutSeconds: number;
}
