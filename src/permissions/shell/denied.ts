import { join } from 'node:path';
import { type Decision, deniedBy, type Policy } from '../policy.js';
import { argumentsOf, type Command, pathFrom, programOf, textsOf } from './command.js';
import { gitCall } from './git-call.js';
import { hasOption, operandsOf } from './options.js';
import { filesOnlyRead } from './read-only.js';
import { writtenFiles } from './written-files.js';

const MAX_ENTRIES = 20_000;

/** Applies the deny rules to a command: those for commands, and those for the files that it names. */
export function denialOf(command: Command, policy: Policy): Decision | undefined {
  const { deny, disk } = policy;
  const resolved = (paths: string[]) => paths.flatMap((path) => [join(path), disk.realPath(path)]);
  const rule =
    deny.find('bash', ...spellings(command)) ??
    (deny.has('write') ? deny.find('write', ...resolved(writtenFiles(command, disk))) : undefined) ??
    (deny.has('read') ? deny.find('read', ...resolved(namedFiles(command))) : undefined);
  if (rule) return deniedBy(rule);
  if (!deny.has('read') || !foldersRead(command, policy).some((folder) => holdsDenied(folder, policy)))
    return undefined;
  return {
    verdict: 'deny',
    reason: "It could read files that the user's rules forbid. Use the grep tool, or name files.",
  };
}

/** Whether a folder has a file that must not be read. One too large to look through counts as having one. */
export function holdsDenied(top: string, { deny, disk }: Policy): boolean {
  if (!deny.has('read')) return false;
  const paths = [disk.realPath(top)];
  for (const path of paths) {
    if (paths.length > MAX_ENTRIES || deny.find('read', path)) return true;
    if (disk.kindOf(path) !== 'folder') continue;
    const real = disk.realPath(path);
    if (real === path) for (const name of disk.list(path)) paths.push(join(path, name));
  }
  return false;
}

function spellings(command: Command): string[] {
  const program = programOf(command);
  const git = program === 'git' && gitCall(command);
  const args = git ? [git.subcommand, ...textsOf(git.args)] : argumentsOf(command);
  return [command.source, textsOf(command.words).join(' '), [program, ...args].join(' ')];
}

/** Of an unknown program every argument may be a file, also after `--file=`, `HEAD:` or `@`. */
function namedFiles(command: Command): string[] {
  const known = filesOnlyRead(command);
  const named = known
    ? textsOf(known)
    : textsOf(command.words).flatMap((text) => [text, text.replace(/^.*[=:@]/s, '')]);
  const folder = programOf(command) === 'git' ? gitCall(command).folder : command.folder;
  return [...named, ...textsOf(command.reads)].map((path) => pathFrom(folder, path));
}

/** The folders that a search reads through. */
function foldersRead(command: Command, { disk }: Policy): string[] {
  const program = programOf(command);
  const args = argumentsOf(command);
  const recursive = /^[ef]?grep$/.test(program) && hasOption(args, 'rRd', 'recursive', 'dereference-recursive');
  if (!recursive && !/^(rg|ag|ack)$/.test(program)) return [];
  const known = filesOnlyRead(command);
  const named = (known ? textsOf(known) : operandsOf(args).slice(1)).map((path) => pathFrom(command.folder, path));
  const existing = named.filter((path) => disk.kindOf(path));
  return existing.length > 0 || (command.piped && !recursive) ? existing : [command.folder];
}
