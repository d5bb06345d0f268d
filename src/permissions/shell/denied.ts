import { join } from 'node:path';
import { argumentsOf, type Command, programOf, textsOf } from '../../shell/command.js';
import { gitCall } from '../../shell/git-call.js';
import { writtenFiles } from '../../shell/written-files.js';
import { type Decision, deniedBy, type Policy } from '../policy.js';
import { foldersRead, namedFiles } from './files-read.js';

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
  if (!deny.has('read') || !foldersRead(command, disk).some((folder) => holdsDenied(folder, policy))) return undefined;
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
