import type { Disk } from '../../core/disk.js';
import { type Command, names, pathFrom, textsOf } from '../../shell/command.js';
import { gitCall } from '../../shell/git-call.js';
import { hasOption, operandsOf } from '../../shell/options.js';

const DISCARDS = 'It can discard uncommitted work.';
const DROPS = 'It can drop commits for good.';

const PUBLISHING = names('push send-pack send-email');
const REWRITING = names('filter-branch filter-repo prune');

export function gitDanger(command: Command, disk: Disk): string | undefined {
  const { options, subcommand, args: words, folder } = gitCall(command);
  const args = textsOf(words);
  const operands = operandsOf(args);
  const [action] = operands;
  const has = (letters: string, ...long: string[]) => hasOption(args, letters, ...long);
  const open = words.some((word) => word.kind === 'open');
  const isPath = (text: string) => /^:|[*?]/.test(text) || disk.kindOf(pathFrom(folder, text)) !== undefined;

  if (/[$`{]/.test(subcommand) || options.some((option) => /^alias\./i.test(option))) {
    return 'lcode cannot tell which git command it runs.';
  }
  if (PUBLISHING.includes(subcommand)) return 'It publishes commits.';
  if (REWRITING.includes(subcommand)) return DROPS;

  const when = (reason: string, ...signs: boolean[]) => (signs.includes(true) ? reason : undefined);
  switch (subcommand) {
    case 'reset':
      return when(DISCARDS, open, has('', 'hard', 'merge'));
    case 'clean':
      return when(DISCARDS, !args.some((arg) => /^(-[dfxXq]*n[dfxXq]*|--dry-run)$/.test(arg)));
    case 'restore':
      return when(DISCARDS, open, has('W', 'worktree'), !args.some((arg) => /^(-S|--staged)$/.test(arg)));
    case 'checkout': {
      const namesFiles = !has('bB', 'orphan') && (operands.length > 1 || operands.some(isPath));
      return when(DISCARDS, open, namesFiles, args.includes('--'), has('fp', 'force', 'patch', 'pathspec-from-file'));
    }
    case 'switch':
      return when(DISCARDS, has('f', 'force', 'discard-changes'));
    case 'rm':
      return when(DISCARDS, !args.includes('--cached') && has('rf', 'force'));
    case 'stash':
      return when(DISCARDS, action === 'drop', action === 'clear');
    case 'checkout-index':
    case 'submodule':
      return when(DISCARDS, action !== 'add' && action !== 'foreach' && has('f', 'force'));
    case 'worktree':
      return when(DISCARDS, action === 'remove' && has('f', 'force'));
    case 'read-tree':
      return when(DISCARDS, has('u'));
    case 'branch':
      return when(DROPS, has('DMf', 'force'));
    case 'update-ref':
      return when(DROPS, has('d', 'stdin'));
    case 'reflog':
      return when(DROPS, action === 'expire', action === 'delete');
    case 'gc':
      return when(DROPS, has('', 'prune'));
    default:
      return undefined;
  }
}
