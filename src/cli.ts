#!/usr/bin/env node
import { Command, CommanderError, Option } from 'commander';
import type { Config, ConfigInput } from './config/load.js';
import { codeOf, UsageError, UserError } from './core/errors.js';
import { stripControls } from './core/text.js';

interface SessionFlags {
  print?: boolean;
  model?: string;
  context?: string;
  provider?: string;
  baseUrl?: string;
  readOnly?: boolean;
  autoEdit?: boolean;
  yolo?: boolean;
  yes?: boolean;
  trust?: boolean;
  addDir?: string[];
  sandbox?: boolean;
  showThinking?: boolean;
  think: boolean;
  maxSteps?: string;
  without?: string[];
  continue?: boolean;
  resume?: string | true;
  output?: 'text' | 'json' | 'stream-json';
}

const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const commaList = (value: string, earlier: string[] = []): string[] => [...earlier, ...value.split(',')];

/** Makes an action of a command that gives an exit status. */
function action<Args extends unknown[]>(run: (...args: Args) => Promise<number>): (...args: Args) => Promise<void> {
  return async (...args) => {
    process.exitCode = await run(...args);
  };
}

async function settings(): Promise<Config> {
  return (await import('./config/load.js')).loadConfig();
}

function configInput(flags: SessionFlags): ConfigInput {
  const mode = flags.readOnly
    ? 'read-only'
    : flags.autoEdit
      ? 'auto-edit'
      : flags.yolo || flags.yes
        ? 'yolo'
        : undefined;
  return {
    trust: flags.trust,
    flags: {
      model: flags.model,
      context: flags.context,
      provider: flags.provider,
      base_url: flags.baseUrl,
      permission_mode: mode,
      add_dirs: flags.addDir,
      sandbox: flags.sandbox,
      show_thinking: flags.showThinking,
      think: flags.think ? undefined : false,
      max_steps: /^\d+$/.test(flags.maxSteps ?? '') ? Number(flags.maxSteps) : flags.maxSteps,
      without: flags.without,
    },
  };
}

async function startSession(words: string[], flags: SessionFlags): Promise<number> {
  const [input, task] = [configInput(flags), words.join(' ')];
  const resume = flags.continue ? 'latest' : flags.resume === true ? 'pick' : flags.resume;
  if (flags.print) {
    if (resume === 'pick') throw new UsageError('With -p, --resume needs a session id. Use -c for the latest session.');
    return (await import('./commands/print.js')).printCommand({ input, task, resume, output: flags.output ?? 'text' });
  }
  if (flags.output) throw new UsageError('--output goes with -p.');
  return (await import('./commands/repl.js')).replCommand({ input, task, resume });
}

const program = new Command('lcode')
  .description('A terminal coding agent for local models.')
  .version(LCODE_VERSION)
  .enablePositionalOptions()
  .exitOverride()
  .configureOutput({
    outputError: (text, write) =>
      write(`lcode: ${stripControls(text).replace('error: ', '').trim().replace('\n', ' ')}\n`),
  })
  .argument('[task...]', 'what to start on')
  .option('-p, --print', 'run one request with nobody to ask, and print the answer')
  .option('-m, --model <name>', 'the model to use')
  .option('--context <size>', 'the window, such as 32k (default: the largest that fits)')
  .addOption(new Option('--read-only', 'offer no edits or commands').conflicts(['autoEdit', 'yolo', 'yes']))
  .addOption(new Option('--auto-edit', 'edit files without asking').conflicts(['yolo', 'yes']))
  .option('--yolo', 'ask only before dangerous actions')
  .option('--yes', 'the same as --yolo')
  .option('--trust', "trust this project's tests and settings, for this run")
  .option('--add-dir <folder>', 'let file tools into another folder', repeatable)
  .option('--sandbox', 'run commands in a sandbox')
  .option('--show-thinking', "show the model's reasoning")
  .option('--no-think', 'ask the model not to reason')
  .option('--max-steps <n>', 'stop a request after this many replies (default: 150)')
  .option('--without <aids>', 'switch off aids for small models, by name', commaList)
  .addOption(new Option('-c, --continue', "continue this folder's latest session").conflicts('resume'))
  .option('--resume [id]', 'pick an earlier session')
  .addOption(new Option('--output <format>', 'what -p prints').choices(['text', 'json', 'stream-json']))
  .option('--provider <name>', 'ollama, openai or anthropic')
  .option('--base-url <url>', "the provider's address")
  .action(action(startSession));

for (const [name, description] of [
  ['undo', "take back the last request's file changes in this folder"],
  ['redo', 'reverse the last undo'],
] as const) {
  program
    .command(name)
    .description(description)
    .addOption(new Option('--keep', 'leave files that may hold your work, and restore the rest').conflicts('force'))
    .option('--force', 'overwrite those files too, saving your versions')
    .action(
      action(async (flags: { force?: boolean; keep?: boolean }) =>
        (await import('./commands/undo.js')).undoCommand(name, await settings(), flags),
      ),
    );
}

const loadConfigCommands = () => import('./commands/config.js');
const config = program
  .command('config')
  .description('show each setting and where it came from')
  .option('--trust', "include this project's settings")
  .action(action(async ({ trust }: SessionFlags) => (await loadConfigCommands()).showConfigCommand({ trust })));
config
  .command('set <key> <value>')
  .description('set one of your settings')
  .action(action(async (key: string, value: string) => (await loadConfigCommands()).setConfigCommand(key, value)));
config
  .command('unset <key>')
  .description('remove one of your settings')
  .action(action(async (key: string) => (await loadConfigCommands()).unsetConfigCommand(key)));

// A reader that has gone, such as `head`, is no fault of ours.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (error instanceof UserError || codeOf(error)?.match(/^E[A-Z]+$/)) {
    console.error(`lcode: ${stripControls((error as Error).message)}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  } else throw error;
}
// Once all is written, nothing that a library left open may keep lcode running.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
