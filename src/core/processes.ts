import { readFileSync } from 'node:fs';
import { attempt, codeOf } from './errors.js';

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Empty where the process has ended, or there is no /proc. */
export const readProc = (pid: number, file: string) =>
  attempt(() => readFileSync(`/proc/${pid}/${file}`, 'latin1')) ?? '';

/** The fields of /proc/PID/stat that follow the program's name, which may itself hold spaces and brackets. */
export const statFields = (pid: number): string[] => readProc(pid, 'stat').split(') ').at(-1)?.split(' ') ?? [];

/** For execa: the given environment alone, the output as it is, and a failure as a result. */
export const PLAIN = { extendEnv: false, stripFinalNewline: false, reject: false } as const;
