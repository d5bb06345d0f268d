import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../core/errors.js';
import { formatWindow, oneLine } from '../core/text.js';
import { discard, type Ground, openArena } from './arena.js';
import { BRIDGE_PORT, bridged } from './bridge.js';
import type { Contender, Limits } from './contender.js';
import { copyFiles } from './files.js';
import type { Judge } from './judge.js';
import { type MeteredStep, startMeter } from './meter.js';
import { sum } from './statistics.js';
import type { Attempt } from './store.js';
import type { Task } from './tasks.js';

export interface AttemptOptions {
  contender: Contender;
  task: Task;
  number: number;
  limits: Limits;
  ground: Ground;
  judge: Judge;
  /** Made afresh, but under one name: agents put it in their prompt, and a new one would spoil the server's cache. */
  folder: string;
  /** The start of the transcripts' paths. */
  transcript: string;
  onStep(step: number): void;
  signal: AbortSignal;
}

interface Play {
  output: string;
  ending?: 'max_steps' | 'timeout';
  exitCode: number | null;
  elapsedMs: number;
  steps: MeteredStep[];
}

/** Cut off from the model, an agent gets this long to end by itself and to give its account. */
const GRACE_MS = 3000;

/** Lets a contender work on a task, and scores the result. Throws where the set-up failed, and not the agent. */
export async function runAttempt(options: AttemptOptions): Promise<Attempt> {
  const { contender, task, number, judge, folder, transcript, signal } = options;
  const project = join(folder, 'project');
  mkdirSync(project, { recursive: true });
  try {
    copyFiles(task.project, project);
    const { output, ending, exitCode, elapsedMs, steps } = await play(options, project);
    writeFileSync(`${transcript}.log`, output);
    writeFileSync(`${transcript}.request.json`, steps.at(-1)?.request ?? '{}');
    if (steps.every(({ status }) => status >= 400 && status < 500)) {
      const last = oneLine(output.slice(-300), 300);
      throw new UserError(`${contender.name} got no reply from the model. See ${transcript}.log, which ends: ${last}`);
    }
    const memory = await checkLoad(contender, signal);
    const { solved, log } = await judge.score(task, project);
    writeFileSync(`${transcript}.tests.log`, log);
    const account = contender.agent.account?.(output);
    return {
      task: task.name,
      task_version: task.version,
      held_out: task.heldOut,
      number,
      solved,
      ...account,
      ending: ending ?? account?.ending ?? (exitCode === 0 ? 'done' : 'error'),
      elapsed_ms: elapsedMs,
      steps: steps.length,
      input_tokens: sum(steps.map((step) => step.inputTokens)),
      output_tokens: sum(steps.map((step) => step.outputTokens)),
      tokens_estimated: steps.some((step) => step.estimated),
      timed_tokens: sum(steps.map((step) => (step.writeMs > 0 ? step.outputTokens : 0))),
      write_ms: Math.round(sum(steps.map((step) => step.writeMs))),
      memory_bytes: memory,
    };
  } finally {
    await discard(folder);
  }
}

async function play(options: AttemptOptions, project: string): Promise<Play> {
  const { contender, task, number, limits, ground, folder, onStep } = options;
  const { agent, model } = contender;
  const { seed } = model.sampling;
  // Only Linux can give the sandbox a network of its own.
  const socket = ground.sandboxed && process.platform === 'linux' ? join(folder, 'meter.sock') : undefined;
  const arena = await openArena(folder, ground, { readable: agent.readable, network: !socket });
  const [stop, start] = [new AbortController(), Date.now()];
  const timers: NodeJS.Timeout[] = [];
  let cut: Pick<Play, 'ending' | 'elapsedMs'> | undefined;
  let outage: string | undefined;

  function reachLimit(ending: Play['ending']): void {
    cut ??= { ending, elapsedMs: Date.now() - start };
    meter.cutOff();
    timers.push(setTimeout(() => stop.abort(), GRACE_MS));
  }

  const meter = await startMeter({
    server: model.server,
    model: model.servedName,
    // With one seed, every attempt would repeat the first.
    sampling: { ...model.sampling, seed: seed === undefined ? undefined : seed + number - 1 },
    socket,
    onStep: (step) => (step > limits.maxSteps ? reachLimit('max_steps') : onStep(step)),
    onOutage(reason) {
      outage = reason;
      stop.abort();
    },
  });
  try {
    timers.push(setTimeout(reachLimit, limits.timeoutSeconds * 1000, 'timeout'));
    const url = `http://127.0.0.1:${meter.port ?? BRIDGE_PORT}${new URL(model.server.url).pathname.replace(/\/$/, '')}`;
    const scratch = join(folder, 'scratch');
    mkdirSync(scratch);
    const { argv, env } = agent.launch({ text: task.text, model, url, scratch, maxSteps: limits.maxSteps });
    const signal = AbortSignal.any([options.signal, stop.signal]);
    const { output, exitCode } = await arena.run(socket ? bridged(socket, argv) : argv, { cwd: project, env, signal });
    options.signal.throwIfAborted();
    if (outage)
      throw new UserError(
        `The model's server cannot be reached (${outage}). Start it, and the same command resumes the run.`,
      );
    return { output, exitCode, elapsedMs: Date.now() - start, ...cut, steps: await meter.close() };
  } finally {
    for (const timer of timers) clearTimeout(timer);
    await Promise.all([meter.close(), arena.close()]);
  }
}

/** Gives the model's memory, after making sure that this contender had the same window as the others. */
async function checkLoad({ name, model }: Contender, signal: AbortSignal): Promise<number | undefined> {
  const { bytes, window = model.window } = (await model.loaded(signal)) ?? {};
  if (window === model.window) return bytes;
  throw new UserError(
    `${name} ran with a window of ${formatWindow(window)}, not ${formatWindow(model.window)}. Pass --context ${formatWindow(window)}, or start Ollama with OLLAMA_CONTEXT_LENGTH=${model.window}.`,
  );
}
