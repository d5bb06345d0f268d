import { join } from 'node:path';
import { findModel, readCatalog } from '../../../catalog/catalog.js';
import type { Config } from '../../../config/load.js';
import { UserError } from '../../../core/errors.js';
import { takeLock } from '../../../storage/lock.js';
import { say } from '../../../terminal/layout.js';
import { withProgress } from '../../../terminal/progress-bar.js';
import { Questions } from '../../../terminal/questions.js';
import { checkModel } from '../../check-model.js';
import type { SetupOptions } from '../../engine.js';
import { findOtherServers } from '../../http/other-servers.js';
import { findProgram } from '../../llama-cpp/program.js';
import { saveChoice } from '../../save-choice.js';
import { checkSpace } from '../../weights/disk.js';
import { forgetFitted } from '../choose-load.js';
import { connectOllama } from '../connect.js';
import { makePlan, printPlan, type SetupPlan } from './plan.js';
import { RegistryError } from './pull.js';

const LLAMA_CPP_OFFER =
  'This machine also has llama-server, with which a resumed session starts at once. To use it: `lcode setup --provider llama.cpp`.';

type Confirm = (question: string, byDefault: boolean) => Promise<boolean>;

export async function runSetup(config: Config, { model, yes }: SetupOptions = {}): Promise<boolean> {
  const questions = new Questions();
  const confirm: Confirm = async (question, byDefault) => (yes ? byDefault : questions.confirm(question, byDefault));
  const named =
    model ?? (config.settings.provider === 'ollama' && !config.flags.provider ? config.settings.model : undefined);
  try {
    const other = model ? undefined : await offerOtherServers(config, confirm);
    const name = other ?? (await setUpOllama(config, named, confirm));
    say(name ? `${name} is ready, and is your default model.` : 'Stopped. `lcode models` shows what else fits.');
    if (name && !other && findProgram(config)) say(LLAMA_CPP_OFFER);
    return name !== undefined;
  } finally {
    await questions.close();
  }
}

async function offerOtherServers(config: Config, confirm: Confirm): Promise<string | undefined> {
  for (const { name, baseUrl, model } of await findOtherServers(config.env)) {
    say(`${name} is serving ${model} at ${baseUrl}.`);
    if (!(await confirm('Use it in place of Ollama?', false))) continue;
    saveChoice(config, { provider: name === 'llama.cpp' ? name : 'openai', base_url: baseUrl, model });
    return model;
  }
  return undefined;
}

async function setUpOllama(config: Config, named: string | undefined, confirm: Confirm): Promise<string | undefined> {
  const plan = await makePlan(config, named);
  const name = await carryOut(config, plan, named ? skipIfFree(plan, confirm) : confirm);
  if (!name) return undefined;
  forgetFitted(config, name);
  const callsTools = await withProgress((progress) => checkModel(connectOllama, config, name, progress));
  if (findModel(readCatalog(), name)?.last_resort) {
    const finding = callsTools ? 'can call a tool, but' : 'made no tool call when asked, and';
    say(`${name} ${finding} is too small for real work. See \`lcode models\` for better ones.`);
  } else if (!callsTools) {
    throw new UserError(
      `${name} made no tool call when asked, so it is not your default. Choose another from \`lcode models\`, or try it anyway with \`lcode -m ${name}\`.`,
    );
  }
  const leaving = config.settings.provider !== 'ollama' || config.flags.provider;
  saveChoice(config, { ...(leaving && { provider: undefined, base_url: undefined }), model: name });
  return name;
}

/** Nobody need confirm a model that they named and already have. */
function skipIfFree({ server, route }: SetupPlan, confirm: Confirm): Confirm {
  return server.installs || route.transfers || route.detour ? confirm : async () => true;
}

async function carryOut(config: Config, plan: SetupPlan, confirm: Confirm): Promise<string | undefined> {
  const { server, route, otherwise } = plan;
  printPlan(plan);
  checkSpace([...server.space, ...route.space]);
  if (!(await confirm('Go on?', true))) return undefined;
  // Two setups would write into each other's downloads.
  const unlock = takeLock(join(config.paths.state, 'locks'), 'setup', '`lcode setup`');
  try {
    return await withProgress((progress) => server.run(progress).then(() => route.run(progress))).finally(unlock);
  } catch (error) {
    if (!(error instanceof RegistryError)) throw error;
    const running = { ...server, description: 'Use the same server.', space: [], run: async () => {} };
    const nextRoute = otherwise ?? (await plan.reroute(error.message));
    const next = { ...plan, server: running, route: nextRoute, otherwise: undefined };
    return carryOut(config, next, otherwise ? async () => true : confirm);
  }
}
