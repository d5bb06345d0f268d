import { lstatSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../core/errors.js';
import { count } from '../core/text.js';
import { type Arena, discard } from './arena.js';
import { copyFiles, listFiles } from './files.js';
import type { Task } from './tasks.js';

export interface Verdict {
  solved: boolean;
  /** What the tests printed. */
  log: string;
}

/** Why a task cannot be scored on this machine. */
export interface Obstacle {
  kind: 'no-toolchain' | 'broken';
  reason: string;
  log: string;
}

interface JudgedRun {
  clean: boolean;
  passed: string[];
  log: string;
}

/** Go and Rust compile first, and the first time Go also compiles its standard library. */
const TIMEOUT_MS = { reference: 300_000, least: 20_000 };
const SLOWEST_FACTOR = 10;
const RUNNER_ENV = { GOTOOLCHAIN: 'local', GOWORK: 'off', CARGO_TARGET_DIR: 'target', CARGO_TERM_QUIET: 'false' };

/**
 * Scores work by the tests that the reference solution passes: each of them must pass again, by name.
 * An exit status alone would take an early `exit(0)` for success.
 */
export class Judge {
  readonly #references = new Map<Task, { passed: string[]; timeoutMs: number }>();

  constructor(
    private readonly arena: Arena,
    private readonly signal: AbortSignal,
  ) {}

  /** Runs the reference solution, which must come before the task is scored. */
  async prepare(task: Task): Promise<Obstacle | undefined> {
    const { probe } = task.language;
    const found = await this.arena.run(probe, { signal: this.signal, timeoutMs: TIMEOUT_MS.reference });
    this.signal.throwIfAborted();
    if (found.exitCode !== 0) return { kind: 'no-toolchain', reason: `needs ${probe[0]}`, log: found.output };
    const start = Date.now();
    const { clean, passed, log } = await this.#test(task, [task.project, task.solution], TIMEOUT_MS.reference);
    if (!clean) return { kind: 'broken', reason: 'its reference solution fails here', log };
    if (passed.length === 0) return { kind: 'broken', reason: 'its test files run no tests', log };
    this.#references.set(task, { passed, timeoutMs: TIMEOUT_MS.least + SLOWEST_FACTOR * (Date.now() - start) });
    return undefined;
  }

  async score(task: Task, work: string): Promise<Verdict> {
    const reference = this.#references.get(task);
    if (!reference) throw new Error(`${task.name} was not prepared`);
    const { clean, passed, log } = await this.#test(task, [work], reference.timeoutMs);
    const times = (name: string, names: string[]) => names.filter((other) => other === name).length;
    const missing = reference.passed.filter((name) => times(name, passed) < times(name, reference.passed));
    const note = missing.length > 0 ? `\n${count(missing.length, 'test')} did not pass: ${missing.join(', ')}\n` : '';
    return { solved: clean && missing.length === 0, log: log + note };
  }

  /** Tests a copy, made of the given layers with the task's own tests and runner files in place of theirs. */
  async #test(task: Task, layers: string[], timeoutMs: number): Promise<JudgedRun> {
    const { tests, runnerFiles, command, passed } = task.language;
    const cwd = mkdtempSync(join(this.arena.folder, 'score-'));
    try {
      const isTest = (path: string) => tests.test(path) && !path.includes('node_modules/');
      const isTasks = (path: string) => isTest(path) || runnerFiles.test(path);
      const [visible, hidden] = [listFiles(task.project).filter(isTasks), listFiles(task.hidden)];
      try {
        for (const layer of layers.filter(isFolder)) copyFiles(layer, cwd, listFiles(layer, isTasks));
        copyFiles(task.project, cwd, visible);
        copyFiles(task.hidden, cwd, hidden);
      } catch (error) {
        return { clean: false, passed: [], log: `The work could not be copied: ${messageOf(error)}` };
      }
      const argv = command([...visible, ...hidden].filter(isTest));
      const ran = await this.arena.run(argv, { cwd, env: RUNNER_ENV, timeoutMs, signal: this.signal });
      this.signal.throwIfAborted();
      return {
        clean: ran.exitCode === 0,
        passed: [...ran.output.matchAll(passed)].map(([, name = '']) => name),
        log: ran.how === 'timed-out' ? `${ran.output}\nThe tests timed out.` : ran.output,
      };
    } finally {
      await discard(cwd);
    }
  }
}

function isFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Proves that a task is worth scoring: it passes with its reference solution, and fails as shipped. */
export async function selftest(judge: Judge, task: Task): Promise<Obstacle | undefined> {
  const obstacle = await judge.prepare(task);
  if (obstacle) return obstacle;
  const { solved, log } = await judge.score(task, task.project);
  return solved ? { kind: 'broken', reason: 'it passes as shipped', log } : undefined;
}
