import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ChangeTracker } from '../../core/changes.js';
import type { Effect } from '../../core/effect.js';
import type { RequestEntry } from '../../core/entry.js';
import { messageOf } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import { findChanges } from './attribution.js';
import { hashOf } from './blobs.js';
import { type Change, type PathState, parentsOf, sameState, touchesFile } from './change.js';
import { type Keep, locate, readState, statsAt } from './disk.js';
import { forecast } from './forecast.js';
import { listOf } from './list-of.js';
import { pruneIfDue } from './prune.js';
import { Snapshots } from './snapshots.js';
import { appendRecord, type Findings, type StepRecord } from './step.js';
import type { Store } from './store.js';
import type { TREE_LIMITS, Tree } from './tree.js';

/** The first snapshot waits this long, so that it does not compete with sending the request. */
const GROUNDWORK_DELAY_MS = 500;

export interface RecorderOptions {
  store: Store;
  /** The session that requests belong to. */
  session(): string;
  warn(text: string): void;
  /** Why the project as a whole is not to be copied, if it is not. File tools are covered all the same. */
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

/** Records what each call changes. A failure of the store is said aloud, and never stops the call. */
export class Recorder implements ChangeTracker {
  readonly #store: Store;
  readonly #snapshots: Snapshots;
  readonly #said = new Set<string>();
  #recording?: Recording;
  #groundwork?: { stop: AbortController; ended: Promise<unknown> };
  #hasSnapshot = false;

  constructor(private readonly options: RecorderOptions) {
    this.#store = options.store;
    this.#snapshots = new Snapshots(options.store, this.#keep, options.limits);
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

  async watch(effect: Effect, signal: AbortSignal): Promise<Finish> {
    if (effect.kind === 'write') return this.#watchWrite(relative(this.#store.project, effect.realPath));
    if (effect.kind === 'shell') return this.#watchCommand(effect.command, signal);
    if (effect.kind === 'mcp') return this.#watchCommand(`${effect.server}: ${effect.tool}`, signal);
    return async () => [];
  }

  async endRequest(): Promise<void> {
    await this.#stopGroundwork();
    const { step, unlock, hasFindings } = this.#recording ?? {};
    if (hasFindings) this.#record({ type: 'end' });
    this.#recording = undefined;
    try {
      this.#snapshots.save();
      if (step !== undefined && !hasFindings) this.#store.removeStep(step);
      pruneIfDue(this.#store);
    } catch {
      // All of it is housekeeping, which the next request tries again.
    }
    unlock?.();
  }

  #watchWrite(path: string): Finish {
    const { project } = this.#store;
    const read = (at: string) => readState(locate(project, at), this.#keep);
    this.#try(() => this.#store.prepare());
    const newFolders = parentsOf(path).filter((folder) => !statsAt(locate(project, folder)));
    const before = [...newFolders, path].map((at): [string, PathState] => [at, read(at)]);
    this.#record({ type: 'write', startedMs: Date.now(), before });
    return async () => {
      const all = before.map(([at, state]): Change => ({ path: at, before: state, after: read(at) }));
      const changes = all.filter((change) => !sameState(change.before, change.after));
      this.#report({
        changes: changes.filter((change) => change.before.kind !== 'unsaved'),
        uncovered: changes.flatMap(({ before }) => (before.kind === 'unsaved' ? [`${path} (${before.why})`] : [])),
      });
      return changes.filter(touchesFile).map((change) => change.path);
    };
  }

  async #watchCommand(command: string, signal: AbortSignal): Promise<Finish> {
    const { targets, complete } = forecast(command, this.#store.project);
    if (complete && targets.length === 0) return async () => [];
    const giveUp = (reason: string): string[] => {
      this.#report({ changes: [], uncovered: [`what commands change (${reason})`] });
      return [];
    };
    await this.#stopGroundwork();
    let before: Tree;
    try {
      before = await this.#snapshot(signal);
    } catch (error) {
      signal.throwIfAborted();
      giveUp(messageOf(error));
      return async () => [];
    }
    this.#try(() => this.#snapshots.pin(this.#step(), before));
    const startedMs = Date.now();
    this.#record({ type: 'command', startedMs, command });
    return async () => {
      const run = { project: this.#store.project, command, startedMs, endedMs: Date.now() };
      try {
        const { paths, ...findings } = findChanges(before, await this.#snapshots.takeAfter(before), run);
        this.#report(findings);
        return paths.map((path) => path.toWellFormed());
      } catch (error) {
        return giveUp(messageOf(error));
      }
    };
  }

  async #snapshot(signal: AbortSignal): Promise<Tree> {
    if (this.options.noSnapshots) throw new Error(this.options.noSnapshots);
    this.#try(() => this.#store.prepare());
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
  }

  #record(record: StepRecord): void {
    this.#try(() => appendRecord(this.#store.journalPath(this.#step()), record));
  }

  #step(): number {
    const recording = this.#recording;
    if (!recording) throw new Error('a call was watched outside a request');
    const { id, at, text } = recording.request;
    recording.unlock ??= this.#store.lockRequest(id);
    const head = {
      type: 'request',
      at,
      session: this.options.session(),
      request: id,
      title: oneLine(text, 60),
    } as const;
    recording.step ??= this.#store.addStep(head);
    return recording.step;
  }

  /** Without its copy a file still has a hash, so what a call changed is known even on a full disk. */
  readonly #keep: Keep = (bytes) => this.#try(() => this.#store.blobs.put(bytes)) ?? hashOf(bytes);

  #try<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      const text = `The checkpoint failed, so this request may not be undoable: ${messageOf(error)}`;
      this.#sayOnce(text, `failed ${this.#recording?.request.id}`);
      return undefined;
    }
  }

  #sayOnce(text: string, key = text): void {
    if (!this.#said.has(key)) this.options.warn(text);
    this.#said.add(key);
  }
}
