import type { Disk } from '../../core/disk.js';
import { argumentsOf, type Command, pathFrom, programOf, textsOf } from '../../shell/command.js';
import { gitCall } from '../../shell/git-call.js';
import { hasOption, operandsOf } from '../../shell/options.js';
import { filesOnlyRead } from '../../shell/read-only.js';

/** Of an unknown program every argument may be a file, also after `--file=`, `HEAD:` or `@`. */
export function namedFiles(command: Command): string[] {
  const known = filesOnlyRead(command);
  const named = known
    ? textsOf(known)
    : textsOf(command.words).flatMap((text) => [text, text.replace(/^.*[=:@]/s, '')]);
  const folder = programOf(command) === 'git' ? gitCall(command).folder : command.folder;
  return [...named, ...textsOf(command.reads)].map((path) => pathFrom(folder, path));
}

/** The folders that a search reads through. */
export function foldersRead(command: Command, disk: Disk): string[] {
  const program = programOf(command);
  const args = argumentsOf(command);
  const recursive = /^[ef]?grep$/.test(program) && hasOption(args, 'rRd', 'recursive', 'dereference-recursive');
  if (!recursive && !/^(rg|ag|ack)$/.test(program)) return [];
  const known = filesOnlyRead(command);
  const named = (known ? textsOf(known) : operandsOf(args).slice(1)).map((path) => pathFrom(command.folder, path));
  const existing = named.filter((path) => disk.kindOf(path));
  return existing.length > 0 || (command.piped && !recursive) ? existing : [command.folder];
}
