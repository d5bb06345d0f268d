import { Command, CommanderError } from 'commander';
import { codeOf, UsageError, UserError } from '../core/errors.js';
import { oneLine, stripControls } from '../core/text.js';
import { declareSession } from './session.js';
import { declareSubcommands } from './subcommands.js';

/** A status above 128 is that of a signal, which is how a closed terminal ends a session. */
const endedWell = (status: number): boolean => status === 0 || status > 128;

/** Runs the command line, and exits. `afterSession` is called when the REPL or `-p` has ended well. */
export async function main({ afterSession }: { afterSession(): void }): Promise<void> {
  const program = new Command('lcode')
    .description('A terminal coding agent for local models.')
    .version(LCODE_VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(`lcode: ${oneLine(text.replace('error: ', ''), 300)}\n`) })
    .hook('postAction', (root, command) => {
      if (command === root && endedWell(Number(process.exitCode))) afterSession();
    });
  declareSession(program);
  declareSubcommands(program);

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
}
