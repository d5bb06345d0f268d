import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../../config/load.js';
import { projectKey } from '../../config/trust.js';
import { isSourceFile } from '../../core/paths.js';
import { packageFile } from '../../storage/package-file.js';
import { systemDisk } from '../../workspace/disk.js';
import { CLUTTER } from '../../workspace/ripgrep.js';
import { IndexFile } from './index-file.js';

/** With fewer source files, the prompt's list of files says it all. */
const FEWEST_FILES = 10;
/** With more, a first index takes longer than a request may wait. */
const MOST_FILES_TO_WAIT_FOR = 300;
/** A tree with more is taken for a large project. */
const MAX_FOLDERS = 300;

/** Keeps a project's index up to date in the background. */
export class ProjectIndex {
  readonly #path: string;
  #indexer?: ChildProcess;
  /** Gives true once the indexer in hand has first saved, and false where that is not worth waiting for. */
  #saved?: Promise<boolean>;
  #isClosed = false;

  constructor(private readonly config: Config) {
    this.#path = join(config.paths.cache, 'index', `${projectKey(config.project)}.1`);
  }

  refresh(): Promise<boolean> {
    this.#saved ??= this.#runIndexer().catch(() => false);
    return this.#saved;
  }

  /** The index as it was last saved. Where there is none yet, it waits this long for one. */
  async read(waitMs: number): Promise<IndexFile | undefined> {
    const load = () => readFile(this.#path).catch(() => undefined);
    const bytes =
      (await load()) ??
      ((await Promise.race([this.refresh(), sleep(waitMs, false, { ref: false })])) && (await load()));
    const index = bytes ? new IndexFile(bytes) : undefined;
    return index && index.size >= FEWEST_FILES ? index : undefined;
  }

  close(): void {
    this.#isClosed = true;
    this.#indexer?.kill();
  }

  async #runIndexer(): Promise<boolean> {
    const { project } = this.config;
    const sources = this.#isClosed ? 0 : countSources(project);
    if (sources < FEWEST_FILES) return false;
    const args = [packageFile('dist/indexer.js'), project, this.#path];
    const indexer = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'], windowsHide: true });
    this.#indexer = indexer;
    const ended = once(indexer, 'close').then(() => {
      this.#saved = undefined;
    });
    const saved = Promise.race([once(indexer.stdout, 'data'), ended]).catch(() => {});
    if (sources === MOST_FILES_TO_WAIT_FOR) return false;
    await saved;
    return true;
  }
}

/** Roughly, since it knows no ignore rules, and only as far as it matters. To start ripgrep would take longer. */
function countSources(project: string): number {
  const folders = [project];
  let sources = 0;
  for (const folder of folders) {
    for (const entry of systemDisk.entries(folder)) {
      if (entry.name.startsWith('.') || CLUTTER.includes(entry.name)) continue;
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (isSourceFile(entry.name)) sources++;
    }
    if (sources >= MOST_FILES_TO_WAIT_FOR || folders.length > MAX_FOLDERS) return MOST_FILES_TO_WAIT_FOR;
  }
  return sources;
}
