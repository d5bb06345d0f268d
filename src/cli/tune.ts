import type { Config } from '../config/load.js';
import { messageOf, UserError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import type { Tuning } from '../engines/engine.js';
import { engineFor } from '../engines/index.js';
import { STEP_TOKENS, type StepTime, timeStep, totalOf, wins } from '../engines/tuning/measure.js';
import { describeTuning, keepTuning, withTuning } from '../engines/tuning/stored.js';
import { columns, say } from '../terminal/layout.js';
import { withProgress } from '../terminal/progress-bar.js';
import { askOnce } from '../terminal/questions.js';

const ROUNDS = 2;
const ROUND_MS = 600_000;

interface Trial {
  tuning: Tuning;
  rounds: StepTime[];
  fault?: string;
}

/** `lcode tune`: measures each setting that the engine offers beside its defaults, and keeps those that win. */
export async function tuneCommand(config: Config): Promise<number> {
  const offered = await untried(config);
  if (offered.length === 0) {
    throw new UserError(
      'There is nothing to tune here. lcode changes no server that it did not start, and no setting that you have set. See `lcode setup --provider llama.cpp`.',
    );
  }
  keepTuning(config);
  const defaults: Trial = { tuning: {}, rounds: [] };
  const others = offered.map((tuning): Trial => ({ tuning, rounds: [] }));
  await withProgress(async (progress) => {
    // In turns, so that a machine that slows down does so for all.
    for (let round = 1; round <= ROUNDS; round++) {
      for (const trial of [defaults, ...others].filter(({ fault }) => !fault)) {
        progress(`Round ${round} of ${ROUNDS}: ${describeTuning(trial.tuning)}`);
        await measure(config, trial).catch((error: unknown) => {
          if (trial === defaults) throw error;
          trial.fault = oneLine(messageOf(error), 200);
        });
      }
    }
  });
  const winners = others.filter(({ rounds, fault }) => !fault && wins(rounds, defaults.rounds));
  // Each tries one setting, and the quickest of each comes last.
  winners.sort((a, b) => mean(b, totalOf) - mean(a, totalOf));
  const best: Tuning = Object.assign({}, ...winners.map(({ tuning }) => tuning));
  if (winners.length > 0) keepTuning(config, best);
  report(defaults, others);
  say(winners.length > 0 ? `Kept: ${describeTuning(best)}.` : 'Nothing beats the defaults beyond noise, so they stay.');
  return 0;
}

export async function offerTuning(config: Config): Promise<void> {
  if ((await untried(config)).length === 0) return;
  if (await askOnce('Find the fastest settings for this machine (`lcode tune`)? It takes some minutes.'))
    await tuneCommand(config);
}

async function untried(config: Config): Promise<Tuning[]> {
  const offered = (await engineFor(config).tunings?.(config)) ?? [];
  return offered.filter((tuning) => Object.keys(tuning).every((key) => !(key in config.settings)));
}

async function measure(config: Config, trial: Trial): Promise<void> {
  const signal = AbortSignal.timeout(ROUND_MS);
  const { model, close } = await engineFor(config).connect(withTuning(config, trial.tuning), () => {}, signal);
  trial.rounds.push(await timeStep(model, signal).finally(close));
}

function mean({ rounds }: Trial, of: (time: StepTime) => number): number {
  return rounds.reduce((sum, round) => sum + of(round), 0) / rounds.length;
}

function report(defaults: Trial, others: Trial[]): void {
  const kinds = Object.keys(STEP_TOKENS) as (keyof StepTime)[];
  const row = (trial: Trial): string[] => [
    describeTuning(trial.tuning),
    ...kinds.map((kind) => (STEP_TOKENS[kind] / mean(trial, (time) => time[kind])).toFixed(1)),
    `${(mean(defaults, totalOf) / mean(trial, totalOf)).toFixed(2)}×`,
  ];
  const measured = [defaults, ...others.filter(({ fault }) => !fault)];
  const head = ['Tokens a second', 'Rewriting', 'New code', 'Reading', 'The mix'];
  console.log(`\n${columns([head, ...measured.map(row)]).join('\n')}\n`);
  for (const { tuning, fault } of others) if (fault) say(`${describeTuning(tuning)} failed: ${fault}`);
}
