import { type Command, names, pathFrom, textsOf, type Word } from './command.js';
import { afterOptions } from './options.js';

const VALUED = names('-C -c --git-dir --work-tree --namespace --config-env --attr-source');

export interface GitCall {
  /** The words before the subcommand. */
  options: string[];
  subcommand: string;
  args: Word[];
  /** Where git works, after every `-C`. */
  folder: string;
}

export function gitCall({ words, folder }: Command): GitCall {
  const [subcommand, ...args] = afterOptions(words.slice(1), VALUED);
  const options = textsOf(words.slice(1, subcommand && words.indexOf(subcommand)));
  const moves = options.filter((_, index) => options[index - 1] === '-C');
  return { options, subcommand: subcommand?.text ?? '', args, folder: moves.reduce(pathFrom, folder) };
}

/** Settings that name no program, and send git to no other settings. */
const INERT_SETTING = new RegExp(
  `^(${[
    'core\\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks)',
    'core\\.(autocrlf|safecrlf|eol|quotepath|longpaths|sparsecheckout(cone)?|untrackedcache)',
    '(user|branch|color|advice|init\\.defaultbranch|pull\\.(rebase|ff)|push\\.(default|autosetupremote))(\\..+)?',
    'remote\\..+\\.(url|pushurl|fetch|push|tagopt|gh-resolved)',
    'submodule\\.(active|.+\\.(url|active))',
    'extensions\\.(objectformat|refstorage|worktreeconfig)',
    'lfs\\.(repositoryformatversion|.+\\.access)',
    '(commit|tag)\\.gpgsign',
  ].join('|')})$`,
  'is',
);

export const isInertSetting = (key: string): boolean => INERT_SETTING.test(key);
