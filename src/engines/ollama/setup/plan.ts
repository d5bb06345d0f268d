import { findModel, readCatalog, runsOn, shortName } from '../../../catalog/catalog.js';
import { type Budget, bestFit } from '../../../catalog/fit.js';
import { recommend } from '../../../catalog/recommend.js';
import type { Config } from '../../../config/load.js';
import { UsageError } from '../../../core/errors.js';
import { formatMemory, formatWindow, oneLine } from '../../../core/text.js';
import { say } from '../../../terminal/layout.js';
import { httpClient } from '../../weights/http.js';
import { ollamaAddress } from '../address.js';
import { type InstalledModel, OllamaApi } from '../api.js';
import { describeHardware, measureCapacity } from '../sizing/capacity.js';
import { installedModels } from '../sizing/loaded.js';
import { planInstall, prepareServer, type ServerPlan } from './prepare-server.js';
import { type Route, RouteFinder } from './routes.js';

const MOST_MENTIONED = 5;
const WHERE = { gpu: 'on the GPU', split: 'split between GPU and RAM', cpu: 'on the CPU' };

export interface SetupPlan {
  server: ServerPlan;
  route: Route;
  /** For when the server turns out not to reach the registry. */
  otherwise?: Route;
  budget?: Budget;
  /** Finds another route, after a pull has failed that had no `otherwise`. */
  reroute(cause: string): Promise<Route>;
}

/** Works out what can be had, before anything is asked or downloaded. */
export async function makePlan(config: Config, named?: string): Promise<SetupPlan> {
  const [api, http] = [new OllamaApi(ollamaAddress(config)), httpClient(config.env)];
  const present = await prepareServer(config, api);
  const [{ hardware, budget }, installed] = await Promise.all([measureCapacity(config, api), installedModels(api)]);
  if (hardware) say(describeHardware(hardware), 'Machine  ');
  const wanted = named ?? suggest(budget, installed, present?.version);
  const server = present ?? (await planInstall(config, http, findModel(readCatalog(), wanted)?.oldest_ollama));
  const { foreign, version } = server;
  const finder = new RouteFinder({ config, api, http, installed, budget, foreign, version });
  const [route, otherwise] = await finder.find(wanted);
  return { server, route, otherwise, budget, reroute: (cause) => finder.withoutRegistry(wanted, cause) };
}

function suggest(budget: Budget | undefined, installed: InstalledModel[], version?: string): string {
  if (!budget) {
    throw new UsageError(
      'The server is on another machine, whose memory lcode cannot see. Name a model (`lcode setup qwen3.5:9b`), or set memory_budget_gib.',
    );
  }
  const catalog = readCatalog();
  const { model, reason } = recommend(
    { ...catalog, models: catalog.models.filter((one) => runsOn(one, version)) },
    budget,
  );
  say(`${model.tag}, ${reason}`, 'Best fit ');
  const stronger = recommend(catalog, budget).model;
  if (stronger !== model)
    say(`${stronger.tag} would fit too, with Ollama ${stronger.oldest_ollama} or newer.`, 'Stronger ');
  const names = installed.slice(0, MOST_MENTIONED).map(({ name }) => oneLine(shortName(name)));
  if (names.length > 0) say(`${names.join(', ')}. To use one: \`lcode setup NAME\`.`, 'You have ');
  return model.tag;
}

export function printPlan({ server, route, otherwise, budget }: SetupPlan): void {
  if (route.detour) say(`\n${oneLine(route.detour, 1000)}`);
  say('\nlcode will:');
  const steps = [
    server.description,
    `${route.description} ${describeMemory(route, budget)}`,
    ...(otherwise ? [`Only if that registry cannot be reached: ${otherwise.description}`] : []),
    'Check that the model can call a tool, and make it your default.',
  ];
  for (const [index, step] of steps.entries()) say(oneLine(step, 1000), `  ${index + 1}. `);
  say();
}

function describeMemory({ sized }: Route, budget?: Budget): string {
  if (!sized || !budget) return '';
  const { placement, window, total } = bestFit(sized, budget);
  if (placement)
    return `It will run ${WHERE[placement]}, with a window of ${formatWindow(window)}, in ${formatMemory(total)}.`;
  return `Warning: it needs ${formatMemory(total)} and does not fit in the ${formatMemory(budget.gpu + budget.ram)} that is free for it.`;
}
