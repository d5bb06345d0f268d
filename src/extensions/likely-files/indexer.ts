// A program of its own, `indexer.js PROJECT INDEX`, so that it can run at a low priority. It brings the index up to date,
// first with the words of the files that have changed and then with their definitions, and prints a line at each save.
import { readFileSync, statSync } from 'node:fs';
import { setPriority } from 'node:os';
import { join } from 'node:path';
import { attempt } from '../../core/errors.js';
import { isSourceFile } from '../../core/paths.js';
import { replaceFile } from '../../storage/replace-file.js';
import { definitionsOf } from '../../workspace/code/definitions.js';
import { listFiles } from '../../workspace/list-files.js';
import { IndexFile, isUnparsed, lineFor } from './index-file.js';

const MAX_FILES = 100_000;
/** A larger file is generated. */
const MAX_BYTES = 400_000;
const SAVE_EVERY_MS = 3000;
const LOW_PRIORITY = 15;

const [project = '', indexPath = ''] = process.argv.slice(2);
const lines = new Map<string, string>();
let [isChanged, savedAt] = [false, performance.now()];

function save(): void {
  if (isChanged) replaceFile(indexPath, `${[...lines.values()].join('\n')}\n`, { flush: false });
  [isChanged, savedAt] = [false, performance.now()];
  // If lcode has gone, this write fails and ends the program.
  process.stdout.write('saved\n');
}

async function update(path: string, stamp: string, parses: boolean): Promise<void> {
  const text = attempt(() => new TextDecoder().decode(readFileSync(join(project, path)))) ?? '';
  lines.set(path, lineFor(path, stamp, text, parses ? await definitionsOf(path, text.split('\n')) : undefined));
  isChanged = true;
  if (performance.now() - savedAt < SAVE_EVERY_MS) return;
  save();
  await new Promise(setImmediate);
}

async function main(): Promise<void> {
  const old = new IndexFile(attempt(() => readFileSync(indexPath)) ?? Buffer.alloc(0));
  for (let file = 0; file < old.size; file++) lines.set(old.pathOf(file), old.lineOf(file));
  const stamps = new Map<string, string>();
  const filter = (path: string) => isSourceFile(path) && !/\p{Cc}|\.min\./u.test(path);
  for (const path of await listFiles(project, { limit: MAX_FILES, timeoutMs: 20_000, filter })) {
    const stats = attempt(() => statSync(join(project, path)));
    if (stats && stats.size <= MAX_BYTES) stamps.set(path, `${stats.size}-${stats.mtimeMs}`);
  }
  for (const path of lines.keys()) if (!stamps.has(path)) isChanged = lines.delete(path);
  for (const [path, stamp] of stamps)
    if (!lines.get(path)?.startsWith(`${path}\t${stamp}\t`)) await update(path, stamp, false);
  save();
  attempt(() => setPriority(LOW_PRIORITY));
  for (const [path, stamp] of stamps) if (isUnparsed(lines.get(path) ?? '')) await update(path, stamp, true);
  save();
}

void main().then(() => process.exit());
