import { readFileSync } from 'node:fs';
import { type Catalog, parseCatalog } from '../../catalog/catalog.js';
import { packageFile } from '../package-file.js';

let catalog: Catalog | undefined;

export function readCatalog(): Catalog {
  catalog ??= parseCatalog(readFileSync(packageFile('models.toml'), 'utf8'));
  return catalog;
}
