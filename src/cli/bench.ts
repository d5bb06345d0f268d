import { join, resolve } from 'node:path';
import { discard, openGround, scratchFolder } from '../bench/arena.js';
import { type ContenderFlags, gatherContenders } from '../bench/contenders.js';
import { Judge, selftest } from '../bench/judge.js';
import { type ProgressLines, progressLines } from '../bench/progress.js';
import { type Format, renderReport } from '../bench/report/render.js';
import { summarise } from '../bench/report/summary.js';
import { type BenchContext, carryOut, planId } from '../bench/run.js';
import { openRun, readRun } from '../bench/store.js';
import { chooseTasks, loadTasks, type Task } from '../bench/tasks.js';
import { type Config, loadConfig } from '../config/load.js';
import { UsageError } from '../core/errors.js';
import { stripControls } from '../core/text.js';
import { readTestReport } from '../shell/test-report.js';
import { packageFile } from '../storage/package-file.js';

export interface BenchFlags extends ContenderFlags {
  tasks?: string;
  tier?: string[];
  only?: string[];
  heldOut?: 'only' | 'skip';
  attempts?: string;
  maxSteps?: string;
  timeout?: string;
  context?: string;
  provider?: string;
  baseUrl?: string;
  run?: string;
  report?: string[];
  selftest?: boolean;
  yes?: boolean;
  json?: boolean;
  markdown?: boolean;
}

type BenchCommandContext = BenchContext & { progress: ProgressLines };

const INTERRUPTED = 130;

export async function benchCommand(models: string[], flags: BenchFlags): Promise<number> {
  const { context, provider, baseUrl: base_url } = flags;
  const config = loadConfig({ flags: { context, provider, base_url } });
  if (flags.report) {
    const runs = flags.report.map((name) => readRun(runsFolder(config), name));
    console.log(renderReport(summarise(runs), formatOf(flags)));
    return 0;
  }
  const tiers = flags.tier?.map((tier) => wholeNumber('--tier', tier, 99));
  const all = loadTasks(flags.tasks ?? packageFile('data/tasks'));
  const tasks = chooseTasks(all, { tiers, names: flags.only, heldOut: flags.heldOut });
  if (flags.selftest) return withContext(config, flags, (context) => checkTasks(tasks, context));
  const attempts = wholeNumber('--attempts', flags.attempts ?? '1', 1000);
  const limits = {
    maxSteps: wholeNumber('--max-steps', flags.maxSteps ?? '30', 10_000),
    timeoutSeconds: wholeNumber('--timeout', flags.timeout ?? '600', 86_400),
  };

  return withContext(config, flags, async (context) => {
    const { progress, signal } = context;
    const { contenders, close } = await gatherContenders(config, models, flags, context);
    try {
      const plan = { contenders, tasks, attempts, limits };
      const run = openRun(runsFolder(config), planId(plan), flags.run);
      progress.say(`${run.contenders.length > 0 ? 'Resuming' : 'Results and transcripts go to'} ${run.folder}`);
      try {
        await carryOut(plan, run, context);
      } catch (error) {
        if (!signal.aborted) throw error;
        progress.say('Interrupted. The same command resumes the run.');
      }
      progress.close();
      console.log(renderReport(summarise([run]), formatOf(flags)));
      return run.pending ? INTERRUPTED : 0;
    } finally {
      await close();
    }
  });
}

async function checkTasks(tasks: Task[], { judge, progress }: BenchCommandContext): Promise<number> {
  const counts = { sound: 0, 'no-toolchain': 0, broken: 0 };
  for (const task of tasks) {
    progress.working(`Checking ${task.name}`);
    const obstacle = await selftest(judge, task);
    counts[obstacle?.kind ?? 'sound']++;
    progress.say(`${task.name}: ${obstacle?.reason ?? 'fails as shipped, passes with its reference'}`);
    if (obstacle?.kind === 'broken') console.error(readTestReport(stripControls(obstacle.log), task.project).digest);
  }
  console.log(`${counts.sound} sound, ${counts.broken} broken, ${counts['no-toolchain']} skipped`);
  return counts.broken > 0 ? 1 : 0;
}

/** Sets up what both a run and the self-test need, and takes it down again however the work ends. */
async function withContext(config: Config, flags: BenchFlags, work: (context: BenchCommandContext) => Promise<number>) {
  const scratch = scratchFolder();
  try {
    const { ground, arena } = await openGround(join(scratch, 'judge'), {
      env: config.env,
      taskFolders: [packageFile('data/tasks'), ...(flags.tasks ? [resolve(flags.tasks)] : [])],
      resultFolders: [runsFolder(config), ...(flags.run?.includes('/') ? [resolve(flags.run)] : [])],
      // The self-test runs no model's code.
      consent: Boolean(flags.yes || flags.selftest),
    });
    const interrupt = new AbortController();
    const { signal } = interrupt;
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => interrupt.abort());
    const progress = progressLines(process.stderr);
    try {
      return await work({ ground, judge: new Judge(arena, signal), scratch, progress, signal });
    } catch (error) {
      if (signal.aborted) return INTERRUPTED;
      throw error;
    } finally {
      progress.close();
      await arena.close();
    }
  } finally {
    await discard(scratch);
  }
}

const runsFolder = (config: Config): string => join(config.paths.state, 'bench');
const formatOf = (flags: BenchFlags): Format => (flags.json ? 'json' : flags.markdown ? 'markdown' : 'text');

function wholeNumber(flag: string, text: string, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
  throw new UsageError(`${flag} must be a whole number from 1 to ${most}, not "${text}".`);
}
