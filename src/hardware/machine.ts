import { readdir, readFile } from 'node:fs/promises';
import { freemem, totalmem } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { PLAIN } from '../core/processes.js';

export const MIB = 2 ** 20;
const PROBE_TIMEOUT_MS = 3000;

export interface Gpu {
  name: string;
  vendor: 'nvidia' | 'amd' | 'apple';
  /** Its memory is the system's RAM, so the two must never be added. */
  unified: boolean;
  /** Absent where the driver does not tell, or where a unified GPU can take whatever RAM is spare. */
  totalBytes?: number;
  freeBytes?: number;
  /** The part of a unified GPU's total that the firmware took from RAM before the system counted it. */
  reservedBytes?: number;
}

export interface Ram {
  totalBytes: number;
  availableBytes: number;
}

export interface Hardware {
  gpus: Gpu[];
  ram: Ram;
}

/** All the I/O that detection does. What is missing, fails or hangs comes back empty. */
export interface Machine {
  platform: NodeJS.Platform;
  ram: Ram;
  /** The user has told Ollama to use integrated graphics that it would pass over. */
  usesAnyIgpu?: boolean;
  read(path: string): Promise<string>;
  list(folder: string): Promise<string[]>;
  run(program: string, ...args: string[]): Promise<string>;
}

export function thisMachine(timeoutMs = PROBE_TIMEOUT_MS): Machine {
  return {
    platform: process.platform,
    usesAnyIgpu: /^(1|true)$/i.test(process.env.OLLAMA_IGPU_ENABLE ?? ''),
    ram: { totalBytes: totalmem(), availableBytes: freemem() },
    read: (path) => readFile(path, 'latin1').catch(() => ''),
    list: (folder) => readdir(folder).catch(() => []),
    run(program, ...args) {
      const probe = execa(program, args, { ...PLAIN, stdin: 'ignore', timeout: timeoutMs, killSignal: 'SIGKILL' });
      const output = probe.then(({ failed, stdout }) => (failed ? '' : stdout));
      // A process stuck in a driver outlives even SIGKILL, so nothing waits for it to end.
      return Promise.race([output, sleep(timeoutMs, '', { ref: false })]);
    },
  };
}

/** The whole number that a text holds, times a unit. */
export function amount(text: string | undefined, unit = 1): number | undefined {
  return text && /^\s*(\d+|0x[\da-f]+)\s*$/i.test(text) ? Number(text) * unit : undefined;
}
