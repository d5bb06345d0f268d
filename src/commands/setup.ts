import { findModel } from '../catalog/catalog.js';
import { type Config, userSettingsPath } from '../config/load.js';
import type { SettingKey } from '../config/settings.js';
import { writeSetting } from '../config/settings-file.js';
import { UserError } from '../core/errors.js';
import { checkSpace } from '../provision/disk.js';
import { findOtherServers } from '../provision/other-servers.js';
import { RegistryError } from '../provision/pull.js';
import { readCatalog } from './models/read-catalog.js';
import { say } from './models/say.js';
import { forgetFitted } from './session/choose-load.js';
import { Questions } from './setup/ask.js';
import { checkModel } from './setup/check-model.js';
import { oneAtATime } from './setup/one-at-a-time.js';
import { makePlan, type Plan, printPlan } from './setup/plan.js';
import { withProgress } from './setup/progress-bar.js';

type Confirm = (question: string, byDefault: boolean) => Promise<boolean>;

export async function setupCommand(config: Config, model: string | undefined, { yes = false } = {}): Promise<number> {
  return (await runSetup(config, { model, yes })) ? 0 : 1;
}

/** Gets a model running and saves it as the default. Gives its name, or nothing if the user declines. */
export async function runSetup(
  config: Config,
  { model, yes }: { model?: string; yes?: boolean } = {},
): Promise<string | undefined> {
  const questions = new Questions();
  const confirm: Confirm = async (question, byDefault) => (yes ? byDefault : questions.confirm(question, byDefault));
  const named = model ?? (config.settings.provider === 'ollama' ? config.settings.model : undefined);
  try {
    const other = model ? undefined : await offerOtherServers(config, confirm);
    const name = other ?? (await setUpOllama(config, named, confirm));
    say(name ? `${name} is ready, and is your default model.` : 'Stopped. `lcode models` shows what else fits.');
    return name;
  } finally {
    await questions.close();
  }
}

async function offerOtherServers(config: Config, confirm: Confirm): Promise<string | undefined> {
  for (const { name, baseUrl, model } of await findOtherServers(config.env)) {
    say(`${name} is serving ${model} at ${baseUrl}.`);
    if (!(await confirm('Use it in place of Ollama?', false))) continue;
    save(config, { provider: 'openai', base_url: baseUrl, model });
    return model;
  }
  return undefined;
}

async function setUpOllama(config: Config, named: string | undefined, confirm: Confirm): Promise<string | undefined> {
  const plan = await makePlan(config, named);
  const name = await carryOut(config, plan, named ? skipIfFree(plan, confirm) : confirm);
  if (!name) return undefined;
  forgetFitted(config, name);
  const callsTools = await withProgress((progress) => checkModel(config, name, progress));
  if (findModel(readCatalog(), name)?.last_resort) {
    const finding = callsTools ? 'can call a tool, but' : 'made no tool call when asked, and';
    say(`${name} ${finding} is too small for real work. See \`lcode models\` for better ones.`);
  } else if (!callsTools) {
    throw new UserError(
      `${name} made no tool call when asked, so it is not your default. Choose another from \`lcode models\`, or try it anyway with \`lcode -m ${name}\`.`,
    );
  }
  const leaving = config.settings.provider !== 'ollama';
  save(config, { ...(leaving && { provider: undefined, base_url: undefined }), model: name });
  return name;
}

/** Nobody need confirm a model that they named and already have. */
function skipIfFree({ server, route }: Plan, confirm: Confirm): Confirm {
  return server.installs || route.transfers || route.detour ? confirm : async () => true;
}

async function carryOut(config: Config, plan: Plan, confirm: Confirm): Promise<string | undefined> {
  const { server, route, otherwise } = plan;
  printPlan(plan);
  checkSpace([...server.space, ...route.space]);
  if (!(await confirm('Go on?', true))) return undefined;
  try {
    return await oneAtATime(config, () =>
      withProgress((progress) => server.run(progress).then(() => route.run(progress))),
    );
  } catch (error) {
    if (!(error instanceof RegistryError)) throw error;
    const running = { ...server, description: 'Use the same server.', space: [], run: async () => {} };
    const next = {
      ...plan,
      server: running,
      route: otherwise ?? (await plan.reroute(error.message)),
      otherwise: undefined,
    };
    return carryOut(config, next, otherwise ? async () => true : confirm);
  }
}

function save(config: Config, values: Partial<Record<SettingKey, string>>): void {
  const path = userSettingsPath(config.paths);
  for (const [key, value] of Object.entries(values)) writeSetting(path, key as SettingKey, value);
  const source = config.sources.model;
  if (source && source !== path && source !== 'command line' && config.settings.model !== values.model) {
    say(`Note: ${source} names another model, and wins over the default.`);
  }
}
