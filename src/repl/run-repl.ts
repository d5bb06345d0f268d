import { constants } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import type { ReplOptions } from './options.js';
import { Repl } from './repl.js';

type ReplEnding = { status: number } | { error: unknown };

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** How long a session may take to close before lcode leaves without it. */
const CLOSE_MS = 10_000;

/** Runs the REPL to its end and gives the exit status. However it ends, the terminal is put back first. */
export async function runRepl(options: ReplOptions): Promise<number> {
  let end: (ending: ReplEnding) => void;
  const ended = new Promise<ReplEnding>((resolve) => {
    end = resolve;
  });
  const crash = (error: unknown): void => end({ error });
  const signalled = (signal: NodeJS.Signals): void => end({ status: 128 + constants.signals[signal] });
  // A terminal that has gone away fails every read and write, to the process's last moment.
  for (const stream of [process.stdin, process.stdout]) stream.on('error', () => signalled('SIGHUP'));
  process.stdin.on('end', () => signalled('SIGHUP'));
  for (const signal of SIGNALS) process.on(signal, signalled);
  process.on('uncaughtException', crash);

  const repl = new Repl(options, () => end({ status: 0 }));
  repl.start().catch(crash);
  const ending = await ended;
  try {
    repl.screen.close();
  } finally {
    await Promise.race([repl.stop(), setTimeout(CLOSE_MS, undefined, { ref: false })]);
    for (const signal of SIGNALS) process.off(signal, signalled);
    process.off('uncaughtException', crash);
  }
  if ('error' in ending) throw ending.error;
  return ending.status;
}
