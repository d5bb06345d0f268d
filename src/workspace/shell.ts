import { UserError } from '../core/errors.js';
import type { Sandbox } from '../core/sandbox.js';
import { bashProgram } from './bash-program.js';
import { RunningCommand } from './running-command.js';

const SECRETS = [
  'LCODE_API_KEY',
  'OPENAI_API_KEY',
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'OLLAMA_API_KEY',
  'BRAVE_API_KEY',
  'TAVILY_API_KEY',
  'HF_TOKEN',
];

/** Nobody is there to answer. The editors fail, because one that succeeds would let a rebase go ahead unseen. */
const UNATTENDED = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  MANPAGER: 'cat',
  EDITOR: 'false',
  VISUAL: 'false',
  GIT_EDITOR: 'false',
  GIT_SEQUENCE_EDITOR: 'false',
  GIT_MERGE_AUTOEDIT: 'no',
  GIT_TERMINAL_PROMPT: '0',
  SSH_ASKPASS_REQUIRE: 'never',
  DEBIAN_FRONTEND: 'noninteractive',
  // Not NO_COLOR, which a project's own tests of its colours obey.
  TERM: 'dumb',
  PYTHONUNBUFFERED: '1',
  // Python trusts bytecode by size and second, and so can miss a quick edit.
  PYTHONDONTWRITEBYTECODE: '1',
};

/** Linux passes no longer argument to a program than 128 KiB. */
const MAX_COMMAND_BYTES = 120_000;

const TICK_MS = 250;
/** A tick that took this long shows that lcode was not running. */
const SUSPENDED_MS = 1000;

export interface ShellOptions {
  /** Where every command starts. */
  cwd: string;
  env?: NodeJS.ProcessEnv;
  sandbox?: Sandbox;
}

export interface WaitOptions {
  timeoutMs?: number;
  signal?: AbortSignal;
  progress?(text: string): void;
}

export type Ending = { how: 'exited'; exitCode: number | null } | { how: 'timed-out' | 'interrupted'; exitCode: null };

/** Runs bash lines with no input, and leaves no process behind. */
export class Shell {
  private started: RunningCommand[] = [];

  constructor(private readonly options: ShellOptions) {}

  start(line: string): RunningCommand {
    if (line.includes('\0')) throw new UserError('A command cannot hold a NUL character.');
    if (Buffer.byteLength(line) > MAX_COMMAND_BYTES) {
      throw new UserError('The command is too long. Put the text in a file with write_file.');
    }
    const { cwd, sandbox } = this.options;
    const env = commandEnvironment(this.options.env ?? process.env);
    const command = new RunningCommand(
      sandbox?.launch(line, env) ?? { file: bashProgram(env), args: ['-c', line], env },
      cwd,
    );
    this.started = [...this.started.filter((other) => other.isAlive), command];
    return command;
  }

  /** Runs a line to its end. A time-out or an abort ends its whole process tree. */
  async run(line: string, options: WaitOptions = {}): Promise<Ending & { output: string; command: RunningCommand }> {
    options.signal?.throwIfAborted();
    const command = this.start(line);
    const ending = await waitFor(command, options);
    if (ending.how !== 'exited') await command.stop();
    return { ...ending, output: command.output.take(), command };
  }

  /** Ends whatever its commands have left running. */
  async close(): Promise<void> {
    await Promise.all(this.started.map((command) => command.stop()));
  }
}

/** Waits for a command's shell to exit, and leaves it running on a time-out or an abort. */
export async function waitFor(command: RunningCommand, { timeoutMs, signal, progress }: WaitOptions): Promise<Ending> {
  let giveUp = (_how: 'timed-out' | 'interrupted') => {};
  const cutShort = new Promise<Ending>((resolve) => {
    giveUp = (how) => resolve({ how, exitCode: null });
  });
  const interrupt = () => giveUp('interrupted');
  const cancel = timeoutMs === undefined ? undefined : afterWakingTime(timeoutMs, () => giveUp('timed-out'));
  if (signal?.aborted) interrupt();
  signal?.addEventListener('abort', interrupt);
  command.onOutput = progress;
  try {
    return await Promise.race([command.exited.then((exitCode): Ending => ({ how: 'exited', exitCode })), cutShort]);
  } finally {
    cancel?.();
    signal?.removeEventListener('abort', interrupt);
    command.onOutput = undefined;
  }
}

/** A timer that stands still while lcode is suspended, when it can neither read a command's output nor see it end. */
function afterWakingTime(ms: number, then: () => void): () => void {
  let timer: NodeJS.Timeout;
  function wait(left: number): void {
    const since = performance.now();
    const tick = (): void => {
      const passed = performance.now() - since;
      if (passed > SUSPENDED_MS) wait(Math.max(left, SUSPENDED_MS));
      else if (passed < left) wait(left - passed);
      else then();
    };
    timer = setTimeout(tick, Math.min(left, TICK_MS));
  }
  wait(ms);
  return () => clearTimeout(timer);
}

export function commandEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !SECRETS.includes(name.toUpperCase()));
  // CDPATH would let `cd src` lead elsewhere than the permission check assumed.
  return { ...Object.fromEntries(kept.filter(([name]) => name !== 'CDPATH')), ...UNATTENDED };
}
