import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Effect } from '../../../core/effect.js';
import type { RequestEntry } from '../../../core/entry.js';
import { attempt, messageOf } from '../../../core/errors.js';
import type { GuardContext } from '../../../core/extension.js';
import { oneLine } from '../../../core/text.js';
import { HASH_ONLY } from './blobs.js';
import { type Change, differs, type PathState, parentsOf, touchesFile } from './change.js';
import { findChanges, forecastOf } from './command-watch.js';
import { type Keeper, locate, readState, statsAt } from './disk.js';
import type { Forecast } from './forecast.js';
import { IndexWatcher } from './git-index.js';
import { lossesIn, pathsAtRisk } from './named.js';
import { pruneIfDue } from './prune.js';
import { listOf } from './report.js';
import { type TREE_LIMITS, TreeTooLarge } from './scan.js';
import { Snapshots } from './snapshots.js';
import { appendRecord, type Findings, type StepRecord } from './step.js';
import type { Store } from './store.js';
import type { Tree } from './tree.js';

/** The first snapshot waits this long, so that it does not compete with sending the request. */
const GROUNDWORK_DELAY_MS = 500;

export interface RecorderOptions {
  store: Store;
  /** The session that requests belong to. */
  session(): string;
  warn(text: string): void;
  /** Why the project as a whole is not to be copied, if it is not. What a call names is covered all the same. */
  noSnapshots?: string;
  limits?: typeof TREE_LIMITS;
}

interface Recording {
  request: RequestEntry;
  /** Begun with the first call that can change something. */
  step?: number;
  unlock?: () => void;
  hasFindings?: boolean;
}

type Finish = () => Promise<string[]>;

/** The state before a call, and what it is about to destroy of which there is no copy. */
interface Checkpoint {
  finish: Finish;
  losses: string[];
}

/** Records what each call changes. A call that could not be taken back runs only after a yes. */
export class Recorder {
  readonly #store: Store;
  readonly #snapshots: Snapshots;
  readonly #index: IndexWatcher;
  readonly #said = new Set<string>();
  #recording?: Recording;
  #groundwork?: { stop: AbortController; ended: Promise<unknown> };
  #hasSnapshot = false;
  /** What has gone wrong with the store since this was last cleared. */
  #failure?: string;

  /** Without its copy a file still has a hash, so what a call changed is known even on a full disk. */
  readonly #keeper: Keeper = {
    put: (bytes) => this.#try(() => this.#store.blobs.put(bytes)) ?? HASH_ONLY.put(bytes),
    putFile: (location, size) =>
      this.#store.blobs.putFile(location, size).catch((error) => {
        this.#failure ??= messageOf(error);
        return undefined;
      }),
  };

  constructor(private readonly options: RecorderOptions) {
    this.#store = options.store;
    this.#snapshots = new Snapshots(options.store, this.#keeper, options.limits);
    this.#index = new IndexWatcher(options.store.options);
  }

  beginRequest(request: RequestEntry): void {
    this.#recording = { request };
    if (this.#hasSnapshot || this.options.noSnapshots) return;
    const stop = new AbortController();
    const ended = sleep(GROUNDWORK_DELAY_MS, undefined, { signal: stop.signal })
      .then(() => this.#snapshot(stop.signal))
      // The next command takes the snapshot again, and reports its failure when that matters.
      .catch(() => {});
    this.#groundwork = { stop, ended };
  }

  async watch(effect: Effect, { signal, confirm }: GuardContext): Promise<Finish> {
    const take = await this.#checkpointFor(effect, signal);
    if (!take) return async () => [];
    this.#failure = undefined;
    const { finish, losses } = await take();
    const failure = this.#failure as string | undefined;
    if (!failure && losses.length === 0) return finish;
    // The call has not begun, and after a no it never will.
    this.#record({ type: 'changes', changes: [], uncovered: [] });
    if (losses.length > 0)
      await confirm(`It destroys ${listOf(losses)}, which lcode cannot copy. Undo will not bring it back.`);
    if (failure)
      await confirm(`The checkpoint failed (${failure}), so it cannot be undone.`, 'changes with no checkpoint');
    // An answer takes time, in which the user may have saved.
    return (await take()).finish;
  }

  async endRequest(): Promise<void> {
    await this.#stopGroundwork();
    const { step, unlock, hasFindings } = this.#recording ?? {};
    if (hasFindings) this.#record({ type: 'end' });
    this.#recording = undefined;
    // All of it is housekeeping, which the next request tries again.
    attempt(() => {
      this.#snapshots.save();
      if (step !== undefined && !hasFindings) this.#store.removeStep(step);
      pruneIfDue(this.#store);
    });
    unlock?.();
  }

  async #checkpointFor(effect: Effect, signal: AbortSignal): Promise<(() => Promise<Checkpoint>) | undefined> {
    if (effect.kind === 'write') return () => this.#beforeWrite(relative(this.#store.project, effect.realPath));
    if (effect.kind !== 'shell' && effect.kind !== 'mcp') return undefined;
    const command = effect.kind === 'shell' ? effect.command : `${effect.server}: ${effect.tool}`;
    const forecast = await forecastOf(command, this.#store);
    if (forecast.complete && forecast.targets.length === 0) return undefined;
    await this.#stopGroundwork();
    return () => this.#beforeCommand(command, forecast, signal);
  }

  async #beforeWrite(path: string): Promise<Checkpoint> {
    const { project, clock } = this.#store.options;
    const read = (at: string) => readState(locate(project, at), this.#keeper);
    this.#try(() => this.#store.prepare());
    const newFolders = parentsOf(path).filter((folder) => !statsAt(locate(project, folder)));
    const before = await Promise.all(
      [...newFolders, path].map(async (at): Promise<[string, PathState]> => [at, await read(at)]),
    );
    const losses = lossesIn(new Map(before.map(([at, state]) => [at, { state }])));
    this.#record({ type: 'write', startedMs: clock.now(), before });
    const finish = async () => {
      const all = await Promise.all(
        before.map(async ([at, state]): Promise<Change> => ({ path: at, before: state, after: await read(at) })),
      );
      const changes = all.filter(differs);
      this.#report({
        changes: changes.filter((change) => change.before.kind !== 'unsaved'),
        uncovered: changes.length > 0 ? losses : [],
      });
      return changes.filter(touchesFile).map((change) => change.path);
    };
    return { finish, losses };
  }

  async #beforeCommand(command: string, forecast: Forecast, signal: AbortSignal): Promise<Checkpoint> {
    const { project, clock } = this.#store.options;
    const notCovered: string[] = [];
    const giveUp = (error: unknown): undefined => void notCovered.push(`what commands change (${messageOf(error)})`);
    const before = await this.#snapshot(signal).catch((error) => {
      signal.throwIfAborted();
      if (!(error instanceof TreeTooLarge)) this.#failure ??= messageOf(error);
      return giveUp(error);
    });
    const paths = pathsAtRisk(forecast.targets, before ?? new Map(), this.#store.options);
    const tree = await this.#snapshots.takeNamed(paths, { signal });
    const named = paths.length > 0 ? { paths, tree: [...tree] } : undefined;
    if (before) this.#try(() => this.#snapshots.pin(this.#step(), before));
    const findStaged = this.#index.watch(forecast.complete ? [] : [project, ...forecast.gitFolders]);
    const startedMs = clock.now();
    this.#record({ type: 'command', startedMs, command, named });
    const finish = async () => {
      const run = { ...forecast, command, named, startedMs, endedMs: clock.now() };
      const found = await findChanges(this.#store, this.#snapshots, before, run).catch(giveUp);
      const uncovered = [...notCovered, ...(found?.uncovered ?? [])];
      this.#report({ changes: found?.changes ?? [], uncovered, staged: findStaged() });
      attempt(() => pruneIfDue(this.#store));
      return found?.paths ?? [];
    };
    return { finish, losses: lossesIn(tree) };
  }

  async #snapshot(signal: AbortSignal): Promise<Tree> {
    this.#try(() => this.#store.prepare());
    if (this.options.noSnapshots) throw new TreeTooLarge(this.options.noSnapshots);
    const tree = await this.#snapshots.takeBefore(signal);
    this.#hasSnapshot = true;
    return tree;
  }

  async #stopGroundwork(): Promise<void> {
    this.#groundwork?.stop.abort();
    await this.#groundwork?.ended;
    this.#groundwork = undefined;
  }

  #report(findings: Findings): void {
    const { changes, uncovered } = findings;
    if (this.#recording && changes.length + uncovered.length > 0) this.#recording.hasFindings = true;
    this.#record({ type: 'changes', ...findings });
    if (uncovered.length > 0) this.#sayOnce(`Undo will not cover ${listOf(uncovered)}.`);
    if (this.#failure) {
      const text = `The checkpoint failed, so this request may not be undoable: ${this.#failure}`;
      this.#sayOnce(text, `failed ${this.#recording?.request.id}`);
    }
  }

  #record(record: StepRecord): void {
    this.#try(() => appendRecord(this.#store.journalPath(this.#step()), record));
  }

  #step(): number {
    const recording = this.#recording;
    if (!recording) throw new Error('a call was watched outside a request');
    const { id, at, text } = recording.request;
    recording.unlock ??= this.#store.lockRequest(id);
    const session = this.options.session();
    recording.step ??= this.#store.addStep({ type: 'request', at, session, request: id, title: oneLine(text, 60) });
    return recording.step;
  }

  #try<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.#failure ??= messageOf(error);
      return undefined;
    }
  }

  #sayOnce(text: string, key = text): void {
    if (!this.#said.has(key)) this.options.warn(text);
    this.#said.add(key);
  }
}
