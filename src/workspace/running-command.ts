import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../core/errors.js';
import type { Launch } from '../core/sandbox.js';
import { OutputBuffer } from './output-buffer.js';
import { membersOf, type ProcessTree, signalTree } from './process-tree.js';

const DRAIN_MS = 500;
const GRACE_MS = 1000;
const WATCH_MS = 1000;

// Node's pipes are sockets, on which `> /dev/stderr` fails; `cat` gives the command one real pipe, which also keeps
// its two streams in order. The status comes back on descriptor 3, since a background child keeps `cat` waiting.
// That descriptor closes when lcode dies, even by SIGKILL, and the first line then ends the group.
// It runs outside any sandbox, so it takes no program from the PATH, which may lead into the project.
const SUPERVISOR = `{ read -r _ <&3; kill -KILL 0; } >/dev/null 2>&1 &
{ "$@" 2>&1 3>&-; echo $? >&3; } 2>/dev/null | command -p cat
kill $!; wait $! 2>/dev/null`;

const living = new Set<RunningCommand>();

function killAll(): void {
  for (const command of living) command.kill();
}

/** One command and all that it starts, from its launch until the last of them has ended. */
export class RunningCommand {
  readonly output = new OutputBuffer();
  /** The shell's exit status, once its output is in; null if it was killed. Its children may live on. */
  readonly exited: Promise<number | null>;
  onOutput?: (text: string) => void;
  private readonly tree: ProcessTree;
  private stopping?: Promise<void>;

  constructor(
    private readonly launch: Launch,
    cwd: string,
  ) {
    const id = randomUUID();
    const supervised = process.platform !== 'win32';
    const [file, args] = supervised
      ? [existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh', ['-c', SUPERVISOR, 'lcode', launch.file, ...launch.args]]
      : [launch.file, launch.args];
    const child = spawn(file, args, {
      // Under this name bash reads no start-up file.
      argv0: supervised ? 'sh' : undefined,
      cwd,
      env: { ...launch.env, LCODE_COMMAND_ID: id },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      // A session of its own has no terminal to ask for a password on.
      detached: supervised,
      windowsHide: true,
    });
    this.tree = { leader: child.pid ?? 0, mark: `LCODE_COMMAND_ID=${id}` };
    if (child.pid) this.remember();
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        this.output.add(text);
        this.onOutput?.(text);
      });
    }
    this.exited = exitOf(child).finally(() => this.watch());
  }

  /** Whether any of its processes is left. */
  get isAlive(): boolean {
    return living.has(this);
  }

  /** Asks its processes to end, and soon after makes them. */
  stop(): Promise<void> {
    this.stopping ??= this.terminate();
    return this.stopping;
  }

  kill(known?: number[]): void {
    signalTree(this.tree, 'SIGKILL', known);
    this.forget();
  }

  private async terminate(): Promise<void> {
    if (!this.isAlive) return;
    const members = signalTree(this.tree, 'SIGTERM');
    const deadline = Date.now() + GRACE_MS;
    while (membersOf(this.tree).length && Date.now() < deadline) await sleep(25);
    this.kill(members);
  }

  /** Lets go soon after the last process has ended, before its id can pass to a stranger. */
  private watch(): void {
    if (!this.isAlive || this.stopping) return;
    if (membersOf(this.tree).length) setTimeout(() => this.watch(), WATCH_MS).unref();
    else this.forget();
  }

  private remember(): void {
    if (living.size === 0) process.on('exit', killAll);
    living.add(this);
  }

  private forget(): void {
    if (!living.delete(this)) return;
    if (living.size === 0) process.off('exit', killAll);
    const note = this.launch.kill?.();
    if (note) this.output.add(`\n${note}\n`);
  }
}

/** Waits for the shell, and then only briefly for the end of the output, which a background child can hold open. */
function exitOf(child: ChildProcess): Promise<number | null> {
  return new Promise((resolve, reject) => {
    let status: number | null | undefined;
    let drain: NodeJS.Timeout | undefined;
    const finish = () => {
      clearTimeout(drain);
      resolve(status ?? null);
    };
    const report = (code: number | null) => {
      status ??= code;
      // The extra turn reads what came in while this process was busy.
      drain ??= setTimeout(() => setImmediate(finish), DRAIN_MS);
    };
    const statusPipe = child.stdio[3]?.on('error', () => {});
    statusPipe?.once('data', (text) => {
      status = undefined;
      report(Number.parseInt(String(text), 10));
    });
    child.on('exit', report).on('close', finish);
    child.on('error', (error) => reject(new UserError(`bash could not be started: ${error.message}`)));
  });
}
