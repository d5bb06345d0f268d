import { resolve } from 'node:path';
import { parseLayer } from '../config/layer.js';
import type { Config } from '../config/load.js';
import { UsageError } from '../core/errors.js';
import type { Emit } from '../core/events.js';
import { AIDS, checkAidNames } from '../extensions/index.js';
import type { AgentProgram, Contender } from './contender.js';
import { lcodeAgent } from './lcode-agent.js';
import { otherAgent } from './other-agent.js';
import type { ProgressLines } from './progress.js';
import { serveModel } from './served-model.js';

export interface ContenderFlags {
  /** Each is a list of aids with commas between them, or `all`. */
  without?: string[];
  agent?: string[];
  baseline?: boolean;
  readable?: string[];
}

/** Every agent with every model. */
export async function gatherContenders(
  config: Config,
  models: string[],
  flags: ContenderFlags,
  { progress, signal }: { progress: ProgressLines; signal: AbortSignal },
): Promise<{ contenders: Contender[]; close(): Promise<void> }> {
  const agents = agentsOf(config, flags);
  const emit: Emit = (event) => event.type === 'notice' && progress.say(event.text);
  const served: Awaited<ReturnType<typeof serveModel>>[] = [];
  const close = async () => {
    for (const one of served.toReversed()) await one.close();
  };
  try {
    for (const model of models.length > 0 ? new Set(models) : [config.settings.model]) {
      served.push(await serveModel({ ...config, settings: { ...config.settings, model } }, emit, signal));
    }
  } catch (error) {
    await close();
    throw error;
  }
  const contenders = served.flatMap(({ model }) =>
    agents.map(({ name, agent }) => ({ name: `${name} + ${model.name}`, agent, model })),
  );
  return { contenders, close };
}

function agentsOf({ settings }: Config, flags: ContenderFlags): { name: string; agent: AgentProgram }[] {
  const { without = [], agent = [] } = flags;
  const readable = (flags.readable ?? []).map((path) => resolve(path));
  const plain = flags.baseline || without.length + agent.length === 0;
  const agents = [
    ...(plain ? [{ name: 'lcode', agent: lcodeAgent(settings, []) }] : []),
    ...without.map((list) => {
      const names = list.toLowerCase() === 'all' ? Object.keys(AIDS) : list.split(',').map((name) => name.trim());
      const off = parseLayer({ without: names }, '--without').values.without ?? [];
      checkAidNames(off);
      return { name: `lcode without ${list}`, agent: lcodeAgent(settings, off) };
    }),
    ...agent.map((option) => otherAgent(option, readable)),
  ];
  const twice = agents.find(({ name }, index) => agents.findIndex((other) => other.name === name) < index);
  if (twice) throw new UsageError(`Two contenders are called "${twice.name}". Name one: --agent 'NAME: COMMAND'.`);
  return agents;
}
