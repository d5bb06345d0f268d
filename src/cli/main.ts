import { Command, CommanderError } from 'commander';
import { codeOf, UsageError, UserError } from '../core/errors.js';
import { oneLine, stripControls } from '../core/text.js';
import { declareSession } from './session.js';
import { declareSubcommands } from './subcommands.js';

/** A status above 128 is that of a signal, which is how a closed terminal ends a session. */
const endedWell = (status: number): boolean => status === 0 || status > 128;

export const library = () => import('../index.js');

/** Runs the command line, and exits. `afterSession` is called when the REPL, `-p` or `acp` has ended well. */
export async function main({ afterSession }: { afterSession(): void }): Promise<void> {
  const program = new Command('lcode')
    .description('A terminal coding agent for local models.')
    .version(LCODE_VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(`lcode: ${oneLine(text.replace('error: ', ''), 300)}\n`) })
    .hook('postAction', (root, command) => {
      if ((command === root || command.name() === 'acp') && endedWell(Number(process.exitCode))) afterSession();
    });
  declareSession(program);
  declareSubcommands(program);

  let writeError: Error | undefined;
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error) => {
    // A reader that has gone, such as `head` or a closed terminal, is no fault of ours.
    if (codeOf(error) !== 'EPIPE' && !process.stdout.isTTY) writeError ??= error;
  });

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
  await new Promise((written) => process.stdout.write('', () => setImmediate(written)));
  if (writeError) process.exitCode ||= 1;
  process.stderr.write(writeError ? `lcode: The output could not be written: ${writeError.message}\n` : '', () =>
    process.exit(),
  );
}
