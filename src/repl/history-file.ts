import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseJson } from '../core/fields.js';

const KEPT_ENTRIES = 500;
const MAX_ENTRY_CHARS = 20_000;

/** What was typed in earlier runs, oldest first. The file holds one JSON string a line. */
export function readHistory(path: string): string[] {
  if (!existsSync(path)) return [];
  const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean);
  const kept = lines.slice(-KEPT_ENTRIES);
  if (lines.length > 2 * KEPT_ENTRIES) writeFileSync(path, `${kept.join('\n')}\n`);
  return kept.map(parseJson).filter((entry) => typeof entry === 'string');
}

export function appendHistory(path: string, entry: string): void {
  if (entry.length > MAX_ENTRY_CHARS) return;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  appendFileSync(path, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
}
