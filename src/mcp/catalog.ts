import { readFileSync } from 'node:fs';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { packageFile } from '../storage/package-file.js';

const catalogSchema = z.record(
  z.string(),
  z.strictObject({ summary: z.string(), source: z.url(), server: z.record(z.string(), z.unknown()) }),
);

export function readCatalog(path = packageFile('data/mcp-catalog.toml')) {
  return new Map(Object.entries(catalogSchema.parse(parse(readFileSync(path, 'utf8')))));
}
