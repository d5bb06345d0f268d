import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../../../config/load.js';
import { projectKey } from '../../../config/trust.js';
import { codeOf, UserError } from '../../../core/errors.js';
import { takeLock } from '../../../storage/lock.js';
import { replaceFile } from '../../../storage/replace-file.js';
import { realPath, withPathOutside } from '../../../workspace/disk.js';
import { placesOf } from '../../../workspace/places.js';
import { type Clock, SYSTEM_CLOCK } from './attribution.js';
import { Blobs } from './blobs.js';
import { readStep, type Step, type StepHead } from './step.js';

/** Raise it when an older lcode would misread a store, and keep reading every earlier one. */
const VERSION = 2;

export interface StoreOptions {
  /** This project's store. Its siblings are those of other projects. */
  folder: string;
  project: string;
  home: string;
  /** The folders of `--add-dir`. */
  added: string[];
  clock: Clock;
  /** An environment whose PATH does not lead into the project. */
  gitEnv(): NodeJS.ProcessEnv;
  /** lcode's state folder, which is no part of a project even where it lies inside one. */
  stateFolder: string;
}

export function openStore(config: Config): Store {
  const { project, paths, env } = config;
  const { home, added } = placesOf(config);
  const folder = join(paths.state, 'checkpoints', projectKey(project));
  const gitEnv = () => withPathOutside([project, ...added], env);
  return new Store({ folder, project, home, added, gitEnv, clock: SYSTEM_CLOCK, stateFolder: realPath(paths.state) });
}

/** The files in which one project's checkpoints are kept. Nothing is created until `prepare`. */
export class Store {
  readonly project: string;
  readonly blobs: Blobs;

  constructor(readonly options: StoreOptions) {
    this.project = options.project;
    this.blobs = new Blobs(this.path('blobs'));
  }

  path(...parts: string[]): string {
    return join(this.options.folder, ...parts);
  }

  journalPath(number: number): string {
    return this.path('steps', `${number}.jsonl`);
  }

  /** The tree before a step's running command or, with no step, the last one seen. */
  treePath(number?: number): string {
    return number === undefined ? this.path('tree.json') : this.path('steps', `${number}.tree.json`);
  }

  prepare(): void {
    const version = this.#checkFormat();
    for (const name of ['blobs', 'steps']) mkdirSync(this.path(name), { recursive: true, mode: 0o700 });
    if (version === VERSION) return;
    // Format 1's journals are read as they are. Only its cache of the tree knows too little.
    rmSync(this.treePath(), { force: true });
    replaceFile(this.path('format.json'), JSON.stringify({ version: VERSION, project: this.project }));
  }

  /** Oldest first. */
  steps(): Step[] {
    this.#checkFormat();
    return this.#numbers().flatMap((number) => readStep(this.journalPath(number), number) ?? []);
  }

  /** Begins a journal, and gives its number. */
  addStep(head: StepHead): number {
    this.prepare();
    for (let number = (this.#numbers().at(-1) ?? 0) + 1; ; number++) {
      try {
        writeFileSync(this.journalPath(number), JSON.stringify(head), { flag: 'wx', mode: 0o600 });
        return number;
      } catch (error) {
        if (codeOf(error) !== 'EEXIST') throw error;
      }
    }
  }

  removeStep(number: number): void {
    for (const path of [this.journalPath(number), this.treePath(number), this.path('overwritten', String(number))]) {
      rmSync(path, { recursive: true, force: true });
    }
  }

  /** Gives what releases it. Throws `UserError` about `what` if another lcode has it. */
  lock(name: string, what: string): () => void {
    return takeLock(this.path('locks'), name, what);
  }

  /** Held while a request runs. */
  lockRequest(id: string): () => void {
    return this.lock(`request-${encodeURIComponent(id)}`, 'The checkpoint of a running request');
  }

  #numbers(): number[] {
    const names = existsSync(this.path('steps')) ? readdirSync(this.path('steps')) : [];
    return names
      .flatMap((name) => (/^\d+\.jsonl$/.test(name) ? [Number.parseInt(name, 10)] : []))
      .sort((a, b) => a - b);
  }

  /** The version in the store's mark. Throws if that is a newer lcode's. */
  #checkFormat(): number | undefined {
    const path = this.path('format.json');
    const [, version] = (existsSync(path) && /"version":\s*(\d+)/.exec(readFileSync(path, 'utf8'))) || [];
    if (Number(version) > VERSION) {
      const { folder } = this.options;
      throw new UserError(`${folder} is in checkpoint format ${version}, from a newer lcode. Update lcode to use it.`);
    }
    return version === undefined ? undefined : Number(version);
  }
}
