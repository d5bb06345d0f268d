import * as z from 'zod';
import { defineTool } from '../core/define-tool.js';
import type { TestRun } from '../core/entry.js';
import type { Tool, ToolOutput } from '../core/tool.js';
import type { ShellSite } from '../shell/parse.js';
import type { SeenFiles } from '../workspace/seen-files.js';
import { type Ending, type Shell, type WaitOptions, waitFor } from '../workspace/shell.js';
import type { Jobs } from './jobs.js';

const DEFAULT_TIMEOUT_S = 120;
const MAX_TIMEOUT_S = 3600;
/** Long enough for a server to say where it listens, or why it cannot. */
const START_MS = 2000;
/** No window has room for more of one result. */
const MAX_SHOWN_CHARS = 30_000;
const WAITS = /\bsleep \d/;
const ENDS_IN_BACKGROUND = /(?<![&\\]|\s#.*)&$/;
/** A line whose last command only sets up its own shell. */
const SETS_UP =
  /(?:^|&&|[;\n])\s*(?:cd|pushd|source|\.|export|unset|alias|(?:conda|mamba) activate|nvm use)(?: [^;&|\n]*)?;?$/;
const NEW_SHELL = '[That does not last: each command gets a new shell in the project root. Join them with &&.]';
/** A program that dies by a signal often prints nothing. */
const CRASHES: Record<number, string> = { 134: ', aborted', 137: ', killed', 139: ', segmentation fault' };

export interface ShellContext {
  shell: Shell;
  jobs: Jobs;
  site: ShellSite;
  /** The user's own, from the settings. */
  testCommand?: string;
}

export function bashTool(context: ShellContext, seen: SeenFiles): Tool {
  return defineTool({
    name: 'bash',
    description: 'Run a command in the project root. End it with & to keep a server running.',
    arguments: z.object({
      command: z.string().regex(/\S/, 'must not be empty'),
      timeout: z.number().optional().describe('seconds'),
    }),
    async prepare({ command, timeout = 0 }) {
      const timeoutMs = 1000 * (timeout > 0 ? Math.min(timeout, MAX_TIMEOUT_S) : DEFAULT_TIMEOUT_S);
      return {
        // Steering a job starts nothing new, so it needs no approval.
        effect: context.jobs.control(command) ? { kind: 'read' } : { kind: 'shell', command },
        async run({ signal, progress, callId, isUnseen }) {
          const output = await seen.during(() => runLine(context, command, { timeoutMs, signal, progress }));
          if (!isUnseen) seen.noteShown(`${command}\n${output.text.slice(0, MAX_SHOWN_CHARS)}`, callId);
          return output;
        },
      };
    },
  });
}

/** Runs a line for the model or for the user. Whatever it leaves running becomes a job. */
export async function runLine(context: ShellContext, line: string, options: WaitOptions): Promise<ToolOutput> {
  const control = context.jobs.control(line);
  if (control) return control(options);
  if (ENDS_IN_BACKGROUND.test(line.trimEnd())) return startJob(context, line, options);
  const { watchTests } = await import('../shell/test-watch.js');
  const watch = watchTests(line, context.site, context.testCommand);
  const strip = watch?.strip ?? String;
  const progress = (text: string) => options.progress?.(strip(text));
  const { output, command, ...ending } = await context.shell.run(watch?.line ?? line, { ...options, progress });
  const job = command.isAlive ? context.jobs.add(line, command, false) : undefined;
  const tests = watch?.result(output, ending.exitCode);
  const reminder = ending.exitCode === 0 && SETS_UP.test(line.trim().slice(-500)) ? NEW_SHELL : undefined;
  return {
    ...report(strip(output), { ...ending, tests }, options, job ?? reminder),
    polled: context.jobs.areRunning && WAITS.test(line),
  };
}

async function startJob({ shell, jobs }: ShellContext, line: string, options: WaitOptions): Promise<ToolOutput> {
  // The shell stays, to give the job's status, and because a sandbox would end with it.
  const command = shell.start(`${line}\nwait $!`);
  const ending = await waitFor(command, { ...options, timeoutMs: START_MS });
  if (ending.how === 'interrupted') await command.stop();
  const output = command.output.take();
  const job = command.isAlive ? jobs.add(line, command, ending.how === 'timed-out') : undefined;
  if (ending.how !== 'timed-out') return report(output, ending, options, job);
  return { text: [output.trimEnd(), job].filter(Boolean).join('\n'), summary: 'in the background' };
}

function report(
  output: string,
  ending: Ending & { tests?: TestRun },
  { timeoutMs = 0 }: WaitOptions,
  note?: string,
): ToolOutput {
  const { how, exitCode, tests } = ending;
  const status = how !== 'exited' ? how.replace('-', ' ') : exitCode === null ? 'killed' : `exit ${exitCode}`;
  const summary =
    tests && tests.passed !== (exitCode === 0)
      ? `${status}, but the tests ${tests.passed ? 'passed' : 'failed'}`
      : status;
  const crash = CRASHES[exitCode ?? 0] ?? '';
  const advice =
    how === 'timed-out' ? ` after ${timeoutMs / 1000} s. Give a longer timeout, or end a server's command with &` : '';
  const text = [output.trimEnd(), `[${summary}${crash}${advice}]`, note].filter(Boolean).join('\n');
  return { text, summary, exitCode, tests };
}
