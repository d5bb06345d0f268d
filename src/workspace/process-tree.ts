import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../core/errors.js';
import { readProc, statFields } from '../core/processes.js';

/** The processes of one command. All here is synchronous, because it also runs on exit. */
export interface ProcessTree {
  /** The first process, which leads a session and a process group. */
  leader: number;
  /** A `NAME=value` in their environment. On Linux it gives away a daemon that has left both parent and session. */
  mark: string;
}

interface ProcessRow {
  pid: number;
  parent: number;
  /** The session on Linux, and elsewhere the process group. */
  leader: number;
  /** Is younger than lcode, so that its environment is worth a look. */
  young?: boolean;
}

/** The ids of the processes that still run. Windows cannot tell, and gives none. */
export function membersOf({ leader, mark }: ProcessTree): number[] {
  if (process.platform === 'win32') return [];
  const rows = process.platform === 'linux' ? rowsFromProc() : rowsFromPs();
  const isMarked = (row: ProcessRow) => row.young && readProc(row.pid, 'environ').split('\0').includes(mark);
  const members = new Set(rows.filter((row) => row.leader === leader || isMarked(row)).map((row) => row.pid));
  for (const member of members) for (const row of rows) if (row.parent === member) members.add(row.pid);
  return [...members];
}

/** Signals every process of the tree, and also those in `known`, which may have lost their tie to it. */
export function signalTree(tree: ProcessTree, signal: NodeJS.Signals, known: number[] = []): number[] {
  if (process.platform === 'win32') {
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    spawnSync(taskkill, ['/pid', String(tree.leader), '/T', '/F'], { windowsHide: true });
    return [];
  }
  const members = membersOf(tree);
  // The group catches a child that was forked since the look. It gets no TERM, which would reach its members twice.
  const group = signal === 'SIGKILL' ? [-tree.leader] : [];
  // One that has ended meanwhile throws.
  for (const pid of new Set([...group, ...members, ...known])) attempt(() => process.kill(pid, signal));
  return members;
}

function rowsFromProc(): ProcessRow[] {
  const ownStart = Number(statFields(process.pid)[19]);
  return readdirSync('/proc').flatMap((name) => {
    const pid = Number(name);
    const fields = pid ? statFields(pid) : [];
    if (!fields[0] || fields[0] === 'Z') return [];
    return [{ pid, parent: Number(fields[1]), leader: Number(fields[3]), young: Number(fields[19]) >= ownStart }];
  });
}

function rowsFromPs(): ProcessRow[] {
  const { stdout } = spawnSync('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid=,stat='], { encoding: 'utf8' });
  return [...(stdout ?? '').matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]/gm)].map(([, pid, parent, leader]) => ({
    pid: Number(pid),
    parent: Number(parent),
    leader: Number(leader),
  }));
}
