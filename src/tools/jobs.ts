import { UserError } from '../core/errors.js';
import type { SlashCommand } from '../core/slash-command.js';
import { count, oneLine } from '../core/text.js';
import type { ToolOutput } from '../core/tool.js';
import type { RunningCommand } from '../workspace/running-command.js';
import { type WaitOptions, waitFor } from '../workspace/shell.js';

interface Job {
  id: number;
  line: string;
  command: RunningCommand;
  /** How it ended, where more is known than that it did. */
  ending?: string;
}

const CONTROL = /^(jobs(?: -l)?)(?: %?(\d+))?$|^(kill(?: -\w+)?|wait|fg) %(\d+)$/;

/**
 * The commands that run on in the background. The model steers them with the shell's own words
 * (`jobs`, `wait %1`, `kill %1`), which it knows already, so they cost no tool schema.
 */
export class Jobs {
  private readonly all: Job[] = [];

  get areRunning(): boolean {
    return this.all.some((job) => job.command.isAlive);
  }

  /** Gives the line that tells the model how to go on. */
  add(line: string, command: RunningCommand, isWhole: boolean): string {
    const job: Job = { id: this.all.length + 1, line, command };
    this.all.push(job);
    if (isWhole) {
      void command.exited.then((exitCode) => {
        job.ending ??= `exit ${exitCode}`;
      });
    }
    return `[Running in the background. The command "jobs %${job.id}" shows new output, and "kill %${job.id}" stops it.]`;
  }

  /** What carries out this line, if it is about jobs. */
  control(line: string): ((options: WaitOptions) => Promise<ToolOutput>) | undefined {
    const [matched, , shownId, verb, id = shownId] = CONTROL.exec(line.trim()) ?? [];
    if (!matched) return undefined;
    const jobs = id ? [this.find(id)] : this.all;
    return async (options) => {
      for (const job of jobs) {
        if (verb?.startsWith('kill')) await stop(job);
        else if (verb) await waitFor(job.command, options);
      }
      const reports = jobs.map(
        (job) => `${describe(job)}\n${job.command.output.take().trimEnd() || '(no new output)'}`,
      );
      return {
        text: reports.join('\n') || 'No jobs.',
        summary: id && jobs[0] ? stateOf(jobs[0]) : count(jobs.length, 'job'),
        polled: jobs.some((job) => job.command.isAlive),
      };
    };
  }

  slashCommand(): SlashCommand {
    return {
      name: 'jobs',
      argumentHint: '[stop N]',
      summary: 'List the background commands, or stop one',
      run: async ({ argument, ui }) => {
        const id = /^(?:stop|kill) +%?(\d+)$/i.exec(argument.trim())?.[1];
        if (id) await stop(this.find(id));
        else if (argument.trim()) throw new UserError('Use /jobs to list them, or /jobs stop N to stop one.');
        ui.print(this.all.map(describe).join('\n') || 'No background commands.');
      },
    };
  }

  private find(id: string): Job {
    const job = this.all[Number(id) - 1];
    if (!job) throw new UserError(`There is no job ${id}. ${this.all.map(describe).join('; ')}`.trim());
    return job;
  }
}

async function stop(job: Job): Promise<void> {
  if (job.command.isAlive) job.ending = 'stopped';
  await job.command.stop();
}

const stateOf = (job: Job) => (job.command.isAlive ? 'running' : (job.ending ?? 'ended'));
const describe = (job: Job) => `[${job.id}] ${stateOf(job)}: ${oneLine(job.line)}`;
