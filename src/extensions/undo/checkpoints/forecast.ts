import { basename, dirname, join, relative } from 'node:path';
import { argumentsOf, type Command, names, pathFrom, programOf, textsOf } from '../../../shell/command.js';
import { gitCall } from '../../../shell/git-call.js';
import { hasOption, operandsOf } from '../../../shell/options.js';
import { parseLine, type ShellSite } from '../../../shell/parse.js';
import { onlyReads } from '../../../shell/read-only.js';
import { COMPRESS, COPY, copies, EDIT_IN_PLACE, writtenFiles } from '../../../shell/written-files.js';

/** What can be told from a command's text about where it writes. */
export interface Forecast {
  /** One that is missed costs a question at undo. */
  targets: Target[];
  /** It writes nowhere else. */
  complete: boolean;
  /** The folders in which it runs git. */
  gitFolders: string[];
}

/** A path that a command plainly writes to. */
export interface Target {
  /** Relative to the project. */
  path: string;
  /** `touches`: it changes no content. `moves`: what was there goes elsewhere. */
  action: 'removes' | 'overwrites' | 'moves' | 'touches';
  /** With all that is under it. */
  recursive: boolean;
  /** Nothing slow follows, and it keeps none of the old content. So what stands there at the end is the command's. */
  hasLastWord: boolean;
}

const REMOVE = [...names('rm rmdir unlink shred'), ...COMPRESS];
const TOUCH = names('touch mkdir chmod chown chgrp unzip tar');
const WRITE_NOTHING_ELSE = names('rm rmdir mv cp ln touch mkdir tee');

export function forecast(source: string, site: ShellSite): Forecast {
  const { commands, opaque, fault } = parseLine(source, site);
  const isPlain = (command: Command) => onlyReads(command) || WRITE_NOTHING_ELSE.includes(programOf(command));
  const lastSlow = commands.findLastIndex((command) => !isPlain(command) || programOf(command) === 'sleep');
  const targets = commands.flatMap((command, index) => {
    const hasLastWord = index >= lastSlow && !EDIT_IN_PLACE.includes(programOf(command));
    return targetsOf(asFileProgram(command), site).map((target) => ({ ...target, hasLastWord }));
  });
  return {
    targets: targets.filter(({ path }) => path !== ''),
    complete: !opaque && !fault && commands.every(isPlain) && targets.every(({ path }) => path !== ''),
    gitFolders: commands.flatMap((command) => (programOf(command) === 'git' ? [gitCall(command).folder] : [])),
  };
}

/** `git mv` does to the files what `mv` does, and `git restore` what `tee` does. */
function asFileProgram(command: Command): Command {
  if (programOf(command) !== 'git') return command;
  const { subcommand, args, folder } = gitCall(command);
  const program = { mv: 'mv', rm: 'rm', restore: 'tee', checkout: 'tee' }[subcommand];
  if (typeof program !== 'string' || textsOf(args).includes('--cached')) return command;
  return { ...command, folder, words: [{ text: program, kind: 'literal' }, ...args] };
}

function targetsOf(command: Command, { places, disk }: ShellSite): Omit<Target, 'hasLastWord'>[] {
  const program = programOf(command);
  const args = argumentsOf(command);
  const located = (path: string) => pathFrom(command.folder, path);
  const target = (action: Target['action'], recursive: boolean) => (path: string) => {
    // Writing follows a link, and removing does not.
    const own = join(disk.realPath(dirname(path)), basename(path));
    const paths = action === 'removes' || action === 'moves' ? [own] : [...new Set([own, disk.realPath(path)])];
    return paths.map((real) => ({ path: relative(places.project, real), action, recursive }));
  };
  const redirected = writtenFiles({ ...command, words: [] }, disk).flatMap(target('overwrites', false));
  if (COPY.includes(program)) {
    const [destination, ...inside] = copies(args, (path) => disk.list(located(path))).map(located);
    const arrivals = destination && disk.kindOf(destination) !== 'folder' ? [destination] : inside;
    const sources =
      program === 'mv'
        ? operandsOf(args)
            .map(located)
            .filter((path) => path !== destination)
        : [];
    return [...redirected, ...sources.flatMap(target('moves', true)), ...arrivals.flatMap(target('overwrites', true))];
  }
  const action = REMOVE.includes(program) ? 'removes' : TOUCH.includes(program) ? 'touches' : 'overwrites';
  const recursive = action === 'removes' && hasOption(args, 'rR', 'recursive');
  return [...redirected, ...writtenFiles({ ...command, writes: [] }, disk).flatMap(target(action, recursive))];
}
