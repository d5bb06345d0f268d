import { resolve } from 'node:path';
import { argumentsOf, type Command, pathFrom, textsOf, type Word } from '../../shell/command.js';
import { isInertSetting } from '../../shell/git-call.js';
import { filesOnlyRead } from '../../shell/read-only.js';
import { gitRead } from '../../shell/read-only-git.js';
import { checkedFiles } from '../../shell/test-runs.js';
import { isInProject } from '../places.js';
import { type Policy, TRUST } from '../policy.js';
import { holdsDenied } from './denied.js';
import { exactGrant, familyGrant } from './grants.js';

/** Others, such as PATH, LD_PRELOAD and GIT_EXTERNAL_DIFF, choose what runs. */
const INERT_VARIABLE = /^(CI|NO_COLOR|FORCE_COLOR|LANG|LC_ALL|TZ|NODE_ENV|RUST_BACKTRACE|PYTHONUNBUFFERED)=[\w.-]*$/;
const LOCAL_PYTHON_PATH = /^PYTHONPATH=(\.|src)$/;
/** Settings that can name a program, but none that these commands run. Hooks are looked for where `hooksPath` says. */
const UNUSED_BY_READS =
  /^(alias|credential|http|fetch|gc|gui|maintenance|rerere)\.|^core\.(hookspath|editor|sshcommand)$/;

/** The grant that a command needs, or nothing if it may run unasked. */
export function needOf(typed: Command, policy: Policy): string | undefined {
  const { allow, disk, places, trusted, testCommand } = policy;
  const exact = exactGrant(typed, places);
  const command = withoutTimeout(typed);
  const inside = (paths: string[], folder = command.folder) =>
    paths.every((path) => isInProject(disk.realPath(pathFrom(folder, path)), policy));
  const variables = command.variables.filter((text) => !INERT_VARIABLE.test(text));
  const line = [...variables, ...textsOf(command.words)].join(' ');

  const mayWrite = ({ text }: Word) => allow.find('write', disk.realPath(pathFrom(command.folder, text)));
  if (!command.writes.every(mayWrite) || !inside(textsOf(command.reads))) return exact;
  if (!inside(['.'])) return exact;
  if (allow.find('bash', line, [...variables, command.source].join(' '))) return undefined;
  // Even for echo, a glob lists a folder.
  if (!inside(textsOf(command.words.filter((word) => word.kind === 'matched')))) return exact;

  const forTests = policy.mode === 'plan' ? exact : trusted ? undefined : TRUST;
  if ([...typed.variables, typed.source].join(' ') === testCommand) return forTests;
  const tested = variables.every((text) => LOCAL_PYTHON_PATH.test(text)) && checkedFiles(command, disk);
  if (tested) return inside(textsOf(tested)) ? forTests : exact;
  if (variables.length > 0) return exact;

  const git = gitRead(command);
  if (git) {
    if (!inside(['.', ...textsOf(git.files)], git.folder)) return exact;
    const namesFiles =
      git.files.length > 0 && git.files.every(({ text }) => disk.kindOf(pathFrom(git.folder, text)) === 'file');
    if (git.showsContent && !namesFiles && holdsDenied(places.project, policy)) return exact;
    return !trusted && mayRunPrograms(disk.realPath(git.folder), policy) ? TRUST : undefined;
  }

  const read = filesOnlyRead(command);
  if (read) return inside(textsOf(read)) && staysPut(command, textsOf(read), policy) ? undefined : exact;
  const mentioned = argumentsOf(command).map((text) => text.replace(/^-\w(?=[./])|^--[\w-]+=/, ''));
  return (inside(mentioned) && familyGrant(command)) || exact;
}

function withoutTimeout(command: Command): Command {
  const [name, duration, ...words] = command.words;
  const timed = name?.text === 'timeout' && /^\d+[sm]?$/.test(duration?.text ?? '') && words[0]?.text !== 'cd';
  return timed ? { ...command, words, source: textsOf(words).join(' ') } : command;
}

/** Two programs can leave the project by a path that lies inside it. */
function staysPut({ words: [name], folder }: Command, paths: string[], policy: Policy): boolean {
  const { disk } = policy;
  // Given a folder, diff follows the links in it.
  if (name?.text === 'diff') return paths.every((path) => disk.kindOf(pathFrom(folder, path)) !== 'folder');
  // cd drops `link/..` without looking at the link, and tries the other reading if that leads nowhere.
  return (
    name?.text !== 'cd' ||
    paths.every((path) => disk.realPath(resolve(folder, path)) === disk.realPath(pathFrom(folder, path)))
  );
}

/** Whether even `git status` there could run a program of the repository's choosing, or look at another folder. */
function mayRunPrograms(folder: string, { git }: Policy): boolean {
  const setup = git.setup(folder);
  return !setup || setup.hooked || !setup.keys.every((key) => isInertSetting(key) || UNUSED_BY_READS.test(key));
}
