import { basename, join, relative } from 'node:path';
import { isSecretFile } from '../../core/secret-files.js';
import { matchesWildcard } from '../../core/wildcard.js';
import { argumentsOf, type Command, names, pathFrom, programOf, textsOf } from '../../shell/command.js';
import { gitCall } from '../../shell/git-call.js';
import { hasOption } from '../../shell/options.js';
import { gitRead } from '../../shell/read-only-git.js';
import type { Policy } from '../policy.js';
import { isGuardedSecret } from '../secrets.js';
import { foldersRead, namedFiles } from './files-read.js';

const MAX_ENTRIES = 200_000;
const SHOW_NO_CONTENT = names('ls tree stat test [ find du wc file realpath readlink cd rm touch chmod mkdir');
const GIT_SHOWS_NO_CONTENT = names('status check-ignore ls-files rm');
/** The keys among installed packages are samples of their makers'. */
const NOT_THE_USERS = names('node_modules .git .venv venv site-packages');

/** The secret files whose text a command can show: those that it names, and those in what it searches. */
export function secretsRead(command: Command, policy: Policy): string[] {
  const { disk } = policy;
  const program = programOf(command);
  if (SHOW_NO_CONTENT.includes(program)) return [];
  if (program === 'git') return secretsInGit(command, policy);
  const named = namedFiles(command).filter((path) => disk.kindOf(path) === 'file');
  const searched = foldersRead(command, disk).flatMap((folder) => secretsUnder(disk.realPath(folder), command, policy));
  return [...named.map((path) => join(path)), ...named.map(disk.realPath)]
    .filter((path) => isGuardedSecret(path, policy))
    .concat(searched);
}

function secretsInGit(command: Command, policy: Policy): string[] {
  const { disk, git } = policy;
  if (GIT_SHOWS_NO_CONTENT.includes(gitCall(command).subcommand)) return [];
  const read = gitRead(command);
  // A file that is gone can still be shown from the history.
  const named = namedFiles(command).filter((path) => disk.kindOf(path) || (read && !basename(path).includes(':')));
  const namesFiles = read?.files.some(
    ({ text }) => disk.kindOf(pathFrom(read.folder, text.replace(/^.*:/s, ''))) === 'file',
  );
  const namesFolder =
    read &&
    textsOf(read.files).some((text) => /[*?]/.test(text) || disk.kindOf(pathFrom(read.folder, text)) === 'folder');
  const tracked =
    read?.showsContent && (!namesFiles || namesFolder) ? git.trackedFiles(read.folder).filter(isSecretFile) : [];
  return [...named.map((path) => join(path)), ...tracked].filter((path) => isGuardedSecret(path, policy));
}

/** A folder too large to look through stands for the secrets that it may hold. */
function secretsUnder(top: string, command: Command, policy: Policy): string[] {
  const isSearched = searchFilter(command);
  const folders = [top];
  const secrets: string[] = [];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of policy.disk.entries(folder)) {
      if (++seen > MAX_ENTRIES) return [...secrets, top];
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) {
        if (isSecretFile(path) && isSearched(relative(top, path)) && isGuardedSecret(path, policy)) secrets.push(path);
      } else if (!NOT_THE_USERS.includes(entry.name)) folders.push(path);
    }
  }
  return secrets;
}

/** Which files under a folder a search opens. In doubt, all. */
function searchFilter(command: Command): (path: string) => boolean {
  const args = argumentsOf(command);
  const valuesOf = (option: string) =>
    args.flatMap((arg, i) =>
      arg.startsWith(`${option}=`) ? [arg.slice(option.length + 1)] : arg === option ? [args[i + 1] ?? ''] : [],
    );
  if (!programOf(command).endsWith('grep')) {
    const seesHidden = hasOption(args, 'ugt', 'hidden', 'unrestricted', 'glob', 'iglob', 'type') || args.includes('-.');
    const globs = ['-g', '--glob'].flatMap(valuesOf);
    return (path) =>
      globs.length > 0 ? globs.some((glob) => mayMatch(glob, path)) : seesHidden || !/(^|\/)\./.test(path);
  }
  const [included, excluded] = [valuesOf('--include'), valuesOf('--exclude')];
  // With both, their order decides.
  if (included.length > 0) return (path) => excluded.length > 0 || included.some((glob) => mayMatch(glob, path));
  return (path) => !excluded.some((glob) => matchesWildcard(glob, basename(path)));
}

const mayMatch = (glob: string, path: string): boolean =>
  /[?[{!/\\]/.test(glob) || matchesWildcard(glob, basename(path));
