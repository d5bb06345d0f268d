import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { type CatalogModel, findModel, readCatalog } from '../../catalog/catalog.js';
import type { Config } from '../../config/load.js';
import { attempt, UserError } from '../../core/errors.js';
import type { ListedModel } from '../../core/session.js';
import { oneLine } from '../../core/text.js';

/** The `hf:` name of a catalog model's GGUF files, or else the name as it is. */
export function sourceOf(name: string): string {
  const repository = findModel(readCatalog(), name)?.gguf;
  return repository ? `hf:${repository}` : name;
}

const modelsFolder = ({ paths }: Config): string => join(paths.data, 'models');
/** It is there only once its download is complete. */
export const folderFor = (config: Config, source: string): string =>
  join(modelsFolder(config), encodeURIComponent(source.toLowerCase()));

/** The GGUF file that the configured model stands for: its own path, or the first shard of a download. */
export function findModelFile(config: Config): string {
  const name = config.settings.model ?? '';
  const source = sourceOf(name);
  if (/^hf:/i.test(source)) {
    const folder = folderFor(config, source);
    const first = attempt(() => readdirSync(folder).sort()[0]);
    if (first) return join(folder, first);
    throw new UserError(
      `${oneLine(name)} is not downloaded. Get it with \`lcode setup --provider llama.cpp ${oneLine(name)}\`.`,
    );
  }
  const path = resolve(config.project, name);
  if (existsSync(path) && statSync(path).isFile()) return path;
  throw new UserError(
    `There is no GGUF file ${oneLine(path, 200)}. Name one or an hf:owner/name with --model, or a running server with --base-url.`,
  );
}

/** By its name, or by that of its file. */
export function knownModel(name: string): CatalogModel | undefined {
  const catalog = readCatalog();
  return findModel(catalog, name) ?? catalog.models.find(({ key }) => basename(name).toLowerCase().startsWith(key));
}

export function listModels(config: Config): ListedModel[] {
  const inUse = sourceOf(config.settings.model ?? '');
  const downloaded = (attempt(() => readdirSync(modelsFolder(config))) ?? []).map(decodeURIComponent);
  const others = downloaded.filter((name) => name !== inUse.toLowerCase() && !name.endsWith('.partial'));
  return [{ name: inUse, inUse: true }, ...others.map((name) => ({ name, inUse: false }))];
}
