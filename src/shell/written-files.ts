import { basename } from 'node:path';
import type { Disk } from '../core/disk.js';
import { argumentsOf, type Command, names, pathFrom, programOf, textsOf } from './command.js';
import { gitCall, isInertSetting } from './git-call.js';
import { hasOption, operandsOf, valuesOf } from './options.js';

const CHANGE_OPERANDS = names('tee sponge touch mkdir rm rmdir unlink truncate shred chmod chown chgrp mv patch');
export const COPY = names('cp mv ln install rsync');
export const COMPRESS = names('gzip gunzip bzip2 bunzip2 xz unxz lzma compress');
export const EDIT_IN_PLACE = names('sed gsed perl ruby awk gawk yq');
const OUTPUT_OPTION = new Map<string, [letter: string, long: string]>([
  ['curl', ['o', 'output']],
  ['wget', ['O', 'output-document']],
  ['sort', ['o', 'output']],
  ['unzip', ['d', 'directory']],
]);

/** The paths that a command is seen to change, by a redirect or as one of the usual file programs. */
export function writtenFiles(command: Command, disk: Disk): string[] {
  const program = programOf(command);
  const args = argumentsOf(command);
  const operands = operandsOf(args);
  const located = (path: string) => pathFrom(command.folder, path);
  const output = OUTPUT_OPTION.get(program);
  const editsInPlace = EDIT_IN_PLACE.includes(program) && hasOption(args, 'i', 'in-place', 'inplace');
  return [
    ...textsOf(command.writes),
    ...(CHANGE_OPERANDS.includes(program) ? operands : []),
    ...(COMPRESS.includes(program) && !hasOption(args, 'cklt', 'stdout', 'keep', 'list', 'test') ? operands : []),
    ...(COPY.includes(program) ? copies(args, (path) => disk.list(located(path))) : []),
    ...(editsInPlace ? operands.filter((path) => disk.kindOf(located(path)) === 'file') : []),
    ...(output ? valuesOf(args, ...output) : []),
    ...(program === 'tar' && /^(-?[a-z]*x|--extract)/.test(args[0] ?? '') ? valuesOf(args, 'C', 'directory') : []),
    ...(program === 'dd' ? args.filter((arg) => arg.startsWith('of=')).map((arg) => arg.slice(3)) : []),
  ]
    .filter((path) => !/^(\/dev\/(null|stdout|stderr|tty|fd\/\d+)|-|)$/.test(path))
    .map(located);
}

/** The destination, and what the sources would be called if it is a folder. */
export function copies(args: string[], list: (folder: string) => string[]): string[] {
  const sources = operandsOf(args);
  const [named] = args.some((arg) => /^(-t|--target)/.test(arg)) ? valuesOf(args, 't', 'target-directory') : [];
  const target = named ?? (sources.length > 1 ? sources.pop() : '.');
  const arriving = sources.flatMap((source) => (/(^|\/)\.$|\/$/.test(source) ? list(source) : [basename(source)]));
  return target ? [target, ...arriving.map((name) => `${target}/${name}`)] : [];
}

/** Whose settings a command changes without naming their file. */
export function changedSettings(command: Command): string | undefined {
  const program = programOf(command);
  if (program === 'lcode') {
    const line = argumentsOf(command).join(' ');
    return /\b(config (un)?set|mcp (add|remove))\b|--trust/.test(line) ? "lcode's settings" : undefined;
  }
  if (program !== 'git') return undefined;
  const call = gitCall(command);
  const args = textsOf(call.args);
  if (call.subcommand !== 'config' || args.some((arg) => /^(--get|get$)/.test(arg))) return undefined;
  const [key = '', value] = operandsOf(args).filter((arg) => arg !== 'set');
  const sets = value !== undefined && (!isInertSetting(key) || hasOption(args, 'f', 'global', 'system', 'file'));
  return sets ? "git's settings" : undefined;
}
