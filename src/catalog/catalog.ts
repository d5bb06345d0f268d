import { readFileSync } from 'node:fs';
import { parse } from 'smol-toml';
import type { Sampling } from '../core/model.js';
import { isAtLeast } from '../core/text.js';
import { packageFile } from '../storage/package-file.js';
import type { Sized } from './fit.js';

/** How a server turns a conversation into a prompt, and the reply into calls. All but `jinja` are fields of `/api/create`. */
export interface ChatFormat {
  renderer?: string;
  parser?: string;
  template?: string;
  parameters?: Record<string, unknown>;
  /** For llama-server, in place of a template of the model's own that leaves calls out. */
  jinja?: string;
}

/** A table of `models.toml`, whose header explains the fields. */
interface CatalogRow {
  key: string;
  tag: string;
  size_gb: number;
  max_context_k: number;
  useful_context_k?: number;
  kv_kib: number;
  parameters_b: number;
  active_b?: number;
  oldest_ollama?: string;
  gguf?: string;
  safetensors?: string;
  format?: string;
  quantize?: string;
  last_resort?: boolean;
  sampling?: Sampling;
  sampling_no_think?: Sampling;
}

export type CatalogModel = CatalogRow & Sized;

export interface Catalog {
  /** Strongest first. */
  models: CatalogModel[];
  formats: Record<string, ChatFormat>;
}

export function parseCatalog(toml: string): Catalog {
  const { models, formats } = parse(toml) as unknown as { models: CatalogRow[]; formats: Catalog['formats'] };
  return { models: models.map(withSize), formats };
}

function withSize(row: CatalogRow): CatalogModel {
  const layers = [{ kind: 'full' as const, values: (row.kv_kib * 1024) / Uint16Array.BYTES_PER_ELEMENT }];
  return {
    ...row,
    weights: Math.round(row.size_gb * 1e9),
    shape: { layers, maxContext: row.max_context_k * 1024, experts: row.active_b !== undefined },
    usefulContext: row.useful_context_k && row.useful_context_k * 1024,
  };
}

/** The entry that a name stands for: its key, its tag, its `hf:` repository, or the name of lcode's own copy. */
export function findModel({ models }: Catalog, name: string): CatalogModel | undefined {
  const names = (row: CatalogRow): string[] => [row.key, row.tag, ownName(row.key), ...sourcesOf(row)];
  return models.find((model) => names(model).some((known) => sameModel(known, name)));
}

/** The `hf:` names that a model can be imported from, the surest first. */
export function sourcesOf({ gguf, safetensors }: CatalogRow): string[] {
  return [gguf, safetensors].flatMap((repository) => (repository ? [`hf:${repository}`] : []));
}

/** Whether an Ollama of this version can run the model. One that is yet to be installed will be new enough. */
export function runsOn({ oldest_ollama = '0' }: CatalogRow, version?: string): boolean {
  return version === undefined || isAtLeast(version, oldest_ollama);
}

/** A model's name as Ollama lists it: in lower case, with its tag. */
export function fullModelName(name: string): string {
  return (/:[^/]*$/.test(name) ? name : `${name}:latest`).toLowerCase();
}

export function sameModel(a: string, b: string): boolean {
  return fullModelName(a) === fullModelName(b);
}

export function shortName(name: string): string {
  return name.replace(/:latest$/, '');
}

/** What lcode creates has a prefix of its own, so that it never replaces a model of the user's. */
export function ownName(key: string): string {
  return `lcode-${shortName(key)
    .toLowerCase()
    .replace(/[^\w.]+/g, '-')}`.slice(0, 80);
}

export const isOwnName = (name: string): boolean => /^lcode-/i.test(name);

/** The name of a model's text-only variant. */
export function variantName(catalog: Catalog, name: string): string {
  return ownName(findModel(catalog, name)?.key ?? name);
}

let catalog: Catalog | undefined;

export function readCatalog(): Catalog {
  catalog ??= parseCatalog(readFileSync(packageFile('models.toml'), 'utf8'));
  return catalog;
}
