import { existsSync, renameSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { readCatalog } from '../../catalog/catalog.js';
import { recommend } from '../../catalog/recommend.js';
import type { Config } from '../../config/load.js';
import { UserError } from '../../core/errors.js';
import { formatSize } from '../../core/text.js';
import { detectHardware } from '../../hardware/detect.js';
import { spareMemory } from '../../hardware/spare.js';
import { takeLock } from '../../storage/lock.js';
import { say } from '../../terminal/layout.js';
import { type Progress, withProgress } from '../../terminal/progress-bar.js';
import { Questions } from '../../terminal/questions.js';
import { checkModel } from '../check-model.js';
import type { SetupOptions } from '../engine.js';
import { saveChoice } from '../save-choice.js';
import { checkSpace } from '../weights/disk.js';
import { download } from '../weights/download.js';
import { type Http, httpClient } from '../weights/http.js';
import { findWeights, isImport } from '../weights/sources.js';
import { totalSize, type Weights } from '../weights/weights.js';
import { connectOwn } from './connect.js';
import { folderFor, sourceOf } from './model-file.js';
import { requireProgram } from './program.js';

/** Gets a GGUF file that llama-server can run, checks the model, and saves it as the default. */
export async function runSetup(config: Config, { model, yes }: SetupOptions = {}): Promise<boolean> {
  const program = requireProgram(config);
  const source = sourceOf(model ?? (await suggest()));
  if (!isImport(source))
    throw new UserError(`lcode knows no GGUF file of ${source}. Name one, or a repository such as hf:owner/name-GGUF.`);
  const isRemote = /^hf:/i.test(source);
  const folder = folderFor(config, source);
  if (isRemote && !existsSync(folder)) {
    const http = httpClient(config.env);
    const weights = await findWeights(source, http, config.env);
    if (weights.format !== 'gguf') throw new UserError(`${source} has no GGUF file. Name a repository that has one.`);
    const bytes = totalSize(weights.files);
    say(
      `lcode will download ${source} (${formatSize(bytes)}) into ${folder}, and run ${program} on loopback whenever it needs it.`,
    );
    checkSpace([{ folder, bytes }]);
    const questions = new Questions();
    if (!yes && !(await questions.confirm('Go on?', true).finally(() => questions.close()))) return false;
    const unlock = takeLock(join(config.paths.state, 'locks'), 'setup', '`lcode setup`');
    await withProgress((progress) => fetchInto(folder, weights, http, progress)).finally(unlock);
  }
  const name = isRemote ? source : resolve(source);
  const chosen = { ...config, settings: { ...config.settings, base_url: undefined } };
  if (!(await withProgress((progress) => checkModel(connectOwn, chosen, name, progress))))
    throw new UserError(
      `${name} made no tool call when asked, so it is not your default. Choose another from \`lcode models\`.`,
    );
  saveChoice(config, { provider: 'llama.cpp', base_url: undefined, model: name });
  say(`${name} is ready, and is your default model.`);
  return true;
}

async function suggest(): Promise<string> {
  const catalog = readCatalog();
  const models = catalog.models.filter(({ gguf }) => gguf);
  const { model, reason } = recommend({ ...catalog, models }, spareMemory(await detectHardware()));
  say(`${model.key}, ${reason}`, 'Best fit ');
  return model.key;
}

async function fetchInto(folder: string, { files, label }: Weights, http: Http, progress: Progress): Promise<void> {
  const staging = `${folder}.partial`;
  for (const [index, file] of files.entries()) {
    const report = (done: number) =>
      progress(`Downloading ${label}`, totalSize(files.slice(0, index)) + done, totalSize(files));
    if ('remote' in file) await download(http, file.remote, join(staging, basename(file.name)), report);
  }
  renameSync(staging, folder);
}
