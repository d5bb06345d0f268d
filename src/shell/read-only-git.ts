import { type Command, textsOf, type Word } from './command.js';
import { gitCall } from './git-call.js';
import { readOptions } from './options.js';

// Not --output, --no-index, --ext-diff, -O or --show-signature, which write, reach outside or run a program.
const DIFF = `cached staged stat shortstat numstat summary name-only name-status patch no-patch unified color no-color
  word-diff check quiet exit-code diff-filter ignore-all-space ignore-space-change no-ext-diff no-renames relative`;
const LOG = `#MUbipswn:G:S: ${DIFF} oneline graph all decorate no-decorate abbrev-commit follow reverse merges no-merges
  first-parent pretty format date: max-count: skip: since: until: after: before: author: grep:`;

const OPTIONS = new Map(
  Object.entries({
    status: 'bsuvz short branch porcelain untracked-files ignored',
    diff: `#MRUbpwz ${DIFF}`,
    log: LOG,
    show: LOG,
    shortlog: 'ens all summary numbered',
    blame: 'elswL: porcelain date:',
    grep: 'EFHIchilnvwA:B:C:e: line-number ignore-case cached',
    describe: 'v tags always long abbrev',
    'ls-files': 'cdmosz cached modified others deleted exclude-standard',
    'ls-tree': 'dlrt name-only',
    'rev-parse': 'q abbrev-ref short verify show-toplevel git-dir is-inside-work-tree',
    'rev-list': 'n: count all max-count:',
    'merge-base': 'a is-ancestor',
    'check-ignore': 'v',
  }),
);

/** With any other argument, these create or delete something. */
const LISTING =
  /^(branch( (-[arv]+|--(all|list|remotes|show-current|merged|no-merged)))*|tag( -l| --list)?|remote( -v)?|(stash|worktree) list|reflog( -\d+)?)$/;
const WITHOUT_CONTENT = /^--(stat|shortstat|numstat|name-only|name-status)$/;

export interface GitRead {
  folder: string;
  /** Revisions too, which look like paths in the project. */
  files: Word[];
  /** It prints the text of files that it does not name. */
  showsContent: boolean;
}

/** What a git command reads, if it is known to do nothing else. */
export function gitRead(command: Command): GitRead | undefined {
  if (command.words[0]?.text !== 'git') return undefined;
  const { options, subcommand, args, folder } = gitCall(command);
  if (!options.every((option, index) => ['--no-pager', '-C'].includes(option) || options[index - 1] === '-C')) {
    return undefined;
  }
  const texts = textsOf(args);
  if (!subcommand.includes(' ') && LISTING.test([subcommand, ...texts].join(' ')))
    return { folder, files: [], showsContent: false };
  const known = OPTIONS.get(subcommand);
  // -U takes its number only attached.
  const read =
    known &&
    readOptions(
      args.filter(({ text }) => !/^-U\d+$/.test(text)),
      known,
    );
  if (!read) return undefined;
  const patch = ['p', 'patch', 'v', 'U', 'unified', 'word-diff'].some((name) => read.given.has(name));
  const prints = ['diff', 'show', 'grep'].includes(subcommand) && !texts.some((text) => WITHOUT_CONTENT.test(text));
  return { folder, files: read.operands, showsContent: patch || prints || texts.some((text) => /^-U\d/.test(text)) };
}
