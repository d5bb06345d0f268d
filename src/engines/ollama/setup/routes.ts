import { join } from 'node:path';
import {
  type CatalogModel,
  findModel,
  ownName,
  readCatalog,
  runsOn,
  sameModel,
  shortName,
  sourcesOf,
  variantName,
} from '../../../catalog/catalog.js';
import type { Budget, Sized } from '../../../catalog/fit.js';
import { substitutes } from '../../../catalog/recommend.js';
import { shapeOf } from '../../../catalog/shape.js';
import type { Config } from '../../../config/load.js';
import { UsageError, UserError } from '../../../core/errors.js';
import { isLoopback } from '../../../core/hosts.js';
import { formatSize } from '../../../core/text.js';
import type { Progress } from '../../../terminal/progress-bar.js';
import { modelsFolder, type SpaceNeed } from '../../weights/disk.js';
import { type Http, HttpError } from '../../weights/http.js';
import { findWeights, isImport } from '../../weights/sources.js';
import { totalSize } from '../../weights/weights.js';
import type { InstalledModel, OllamaApi } from '../api.js';
import { inspectModel } from '../inspect.js';
import { refuseUnlessConverts } from './conversion.js';
import { importedSize, importModel, importSpace } from './import.js';
import { bytesPulled, checkModelName, type Layers, pull, registryLayers } from './pull.js';
import { createTextOnly } from './text-only.js';

/** One way to a usable model. Finding it changes nothing; `run` does, and gives the model's name. */
export interface Route {
  description: string;
  /** Why it is not the route that one would expect. */
  detour?: string;
  /** Whether it downloads or copies anything. */
  transfers: boolean;
  sized?: Sized;
  space: SpaceNeed[];
  run(progress: Progress): Promise<string>;
}

export interface Surroundings {
  config: Config;
  api: OllamaApi;
  http: Http;
  installed: InstalledModel[];
  budget?: Budget;
  /** A server that lcode did not start may have a proxy, a key or a models folder that lcode knows nothing of. */
  foreign: boolean;
  /** Absent for a server that is yet to be installed. */
  version?: string;
}

/** Finds how a model can be had. */
export class RouteFinder {
  readonly #catalog = readCatalog();

  constructor(private readonly around: Surroundings) {}

  /** The second route, if any, is for when the server cannot reach the registry. */
  async find(wanted: string): Promise<[Route, Route?]> {
    const { config, http, foreign, version } = this.around;
    const known = findModel(this.#catalog, wanted);
    if (known && !runsOn(known, version)) {
      throw new UserError(
        `${known.tag} needs Ollama ${known.oldest_ollama} or newer, and this is ${version}. Update it from https://ollama.com/download, or choose another model from \`lcode models\`.`,
      );
    }
    if (isImport(wanted)) return [await this.#import(wanted, known)];
    checkModelName(wanted);
    refuseCloudName(wanted, config);
    const present = this.#installed(wanted, known);
    if (present) return [present];
    const name = known?.tag ?? wanted;
    try {
      return [this.#pull(name, known, await registryLayers(http, name, config.env))];
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      const detour = this.withoutRegistry(wanted, error.message);
      return foreign ? [this.#pull(name, known), await detour.catch(passOver)] : [await detour];
    }
  }

  /** The model from Hugging Face, or else the next smaller one that is there or is installed. */
  async withoutRegistry(wanted: string, cause: string): Promise<Route> {
    const known = findModel(this.#catalog, wanted);
    const problem = `Ollama's registry does not give ${known?.tag ?? wanted}: ${cause}.`;
    for (const model of known ? [known, ...substitutes(this.#catalog, known, this.around.budget)] : []) {
      let route = this.#installed(model.tag, model);
      for (const source of runsOn(model, this.around.version) ? sourcesOf(model) : [])
        route ??= await this.#import(source, model).catch(passOver);
      if (!route) continue;
      const instead = model === known ? '' : ` The nearest model that can be had is the smaller ${model.key}.`;
      return { ...route, detour: problem + instead };
    }
    throw new UserError(
      `${problem}${known ? ' Hugging Face gives nothing in its place.' : ''} Check the name and the network (HTTPS_PROXY, HF_ENDPOINT), or import a model with \`lcode setup hf:owner/name\` or \`lcode setup ./model.gguf\`.`,
    );
  }

  #installed(wanted: string, known?: CatalogModel): Route | undefined {
    const names = [wanted, ...(known ? [known.tag, ownName(known.key)] : [])];
    const model = names.map((name) => this.around.installed.find((row) => sameModel(row.name, name))).find(Boolean);
    if (!model) return undefined;
    const name = shortName(model.name);
    return {
      description: `Use ${name}, which is installed.`,
      transfers: false,
      space: [],
      run: (progress) => this.#withoutVision(name, progress),
    };
  }

  #pull(name: string, known?: CatalogModel, layers?: Layers): Route {
    const bytes = layers ? totalSize(layers) : known?.weights;
    const folder = this.#modelsFolder();
    return {
      description: `Download ${name} (${bytes ? formatSize(bytes) : 'size unknown'}) from its registry, into ${this.#destination()}.`,
      transfers: true,
      sized: known,
      space: folder && bytes ? [{ folder, bytes: bytes - bytesPulled(layers ?? [], folder) }] : [],
      run: (progress) => pull(this.around.api, name, progress).then(() => this.#withoutVision(name, progress)),
    };
  }

  async #import(source: string, known?: CatalogModel): Promise<Route> {
    const { config, api, http, installed } = this.around;
    const { formats } = this.#catalog;
    const weights = await findWeights(source, http, config.env);
    if (weights.format === 'safetensors') refuseUnlessConverts(weights, this.around.version);
    const name = ownName(known?.key ?? weights.stem);
    const job = { name, weights, format: formats[known?.format ?? ''], quantize: known?.quantize };
    const downloads = join(config.paths.cache, 'downloads');
    const verb = weights.files.some((file) => 'remote' in file) ? 'Download' : 'Read';
    const replaces = installed.some((row) => sameModel(row.name, name)) ? ' It replaces the model of that name.' : '';
    const shape = shapeOf(weights.metadata);
    return {
      description: `${verb} ${source} (${formatSize(totalSize(weights.files))}), and import it as ${name} (${formatSize(importedSize(job))}) into ${this.#destination()}.${replaces}`,
      transfers: true,
      sized: shape && { weights: importedSize(job), shape, usefulContext: known?.usefulContext },
      space: importSpace(job, downloads, this.#modelsFolder()),
      run: (progress) => importModel(job, { api, http, formats, downloads }, progress).then(() => name),
    };
  }

  async #withoutVision(name: string, progress: Progress): Promise<string> {
    const { api, config } = this.around;
    const shown = await inspectModel(api, name, { allowRemote: config.settings.allow_remote_models });
    const variant = variantName(this.#catalog, name);
    if (!(await createTextOnly(api, shown, variant))) return name;
    progress(`Made ${variant}: the same weights, without the vision projector`);
    return variant;
  }

  #modelsFolder(): string | undefined {
    return isLoopback(this.around.api.url) ? modelsFolder(this.around.config.env) : undefined;
  }

  #destination(): string {
    const folder = this.#modelsFolder();
    if (!folder) return `the server at ${new URL(this.around.api.url).host}`;
    return this.around.foreign ? `Ollama's models folder (usually ${folder})` : folder;
  }
}

/** A model that cannot be had is passed over, but a wrong setting is not. */
function passOver(error: unknown): undefined {
  if (!(error instanceof UserError) || error instanceof UsageError) throw error;
}

function refuseCloudName(name: string, { settings }: Config): void {
  if (!/:(.*-)?cloud$/i.test(name) || settings.allow_remote_models) return;
  throw new UserError(
    `${name} runs at ollama.com, which would receive your code. Choose a local model from \`lcode models\`.`,
  );
}
