import { type Command, names, textsOf, type Word } from './command.js';
import { type Options, readOptions } from './options.js';
import { gitRead } from './read-only-git.js';

interface Program {
  /** As `readOptions` takes them. Options that write, run, follow links or read a list of files are left out. */
  options: string;
  /** The operands that are files, or nothing if this use is not harmless. By default, all of them. */
  files?(options: Options): Word[] | undefined;
}

const noFiles = () => [];
/** A second operand is the file that it writes. */
const oneFile = ({ operands }: Options) => (operands.length > 1 ? undefined : operands);

/** The first operand is a pattern or a script. */
const afterScript =
  (isHarmless: (script: string) => boolean) =>
  ({ operands: [script, ...files] }: Options) =>
    script?.kind === 'literal' && isHarmless(script.text) ? files : undefined;

function afterPattern({ operands, given }: Options): Word[] {
  const allFiles = ['e', 'regexp', 'files'].some((name) => given.has(name)) || operands[0]?.kind !== 'literal';
  return allFiles ? operands : operands.slice(1);
}

// Printing and substituting only: sed also has commands and flags that read, write and run.
const SED_TEXT = String.raw`(?:[^/\\\n[]|\\.|\[\^?[^/\\\n[\]^]+\])*`;
const SED_ADDRESS = String.raw`(?:\+?\d+|\$|/${SED_TEXT}/)`;
const SED_COMMAND = `(?:${SED_ADDRESS}(?:,${SED_ADDRESS})?)?(?:[pdq=]|s/${SED_TEXT}/${SED_TEXT}/[gpI]*)`;
const SED_SCRIPT = new RegExp(`^${SED_COMMAND}(?:; ?${SED_COMMAND})*$`);

const SEARCH_OPTIONS = `line-number ignore-case word-regexp fixed-strings invert-match count files-with-matches
  files-without-match only-matching quiet with-filename no-filename color regexp: max-count: context: after-context:
  before-context:`;

// Not -R, which follows links.
const grep: Program = {
  options: `#EFGHILPabchilnoqrsvwxA:B:C:e:m: ${SEARCH_OPTIONS} recursive extended-regexp include: exclude: exclude-dir:`,
  files: afterPattern,
};

const PROGRAMS = new Map<string, Program>(
  Object.entries({
    ...Object.fromEntries(names('pwd true false whoami nproc').map((name) => [name, { options: 'P', files: noFiles }])),
    ...Object.fromEntries(
      names('md5sum sha1sum sha256sum shasum cksum rev tac').map((name) => [name, { options: 'b' }]),
    ),
    ...Object.fromEntries(
      names('basename dirname seq sleep id').map((name) => [name, { options: 'ugn', files: noFiles }]),
    ),
    grep,
    egrep: grep,
    fgrep: grep,
    rg: {
      options: `FHINPSUchilnoqsuvwxA:B:C:T:e:g:m:t: ${SEARCH_OPTIONS.replace('color', 'color:')} files hidden no-ignore
        no-heading heading smart-case multiline glob: iglob: type: type-not: max-depth:`,
      files: afterPattern,
    },
    ls: { options: '1AFRSacdfghilnoprstu all almost-all color group-directories-first human-readable recursive' },
    tree: { options: 'CFadfhisI:L:P: dirsfirst gitignore noreport prune' },
    cat: { options: 'AETbenstv number' },
    head: { options: '#qvc:n: lines: bytes:' },
    tail: { options: '#qvc:n: lines: bytes:' },
    wc: { options: 'Lclmw lines words bytes chars' },
    nl: { options: 'b:n:s:v:w:' },
    cut: { options: 'sb:c:d:f: delimiter: fields:' },
    paste: { options: 'sd:' },
    column: { options: 'ts:' },
    sort: { options: 'MVbdfghnrsuk:t: reverse unique numeric-sort' },
    uniq: { options: 'cdiu count', files: oneFile },
    od: { options: 'abcdxA:N:t:' },
    hexdump: { options: 'Ccn:' },
    diff: { options: 'BNbciquwyU: brief color unified' },
    cmp: { options: 'ls' },
    comm: { options: '123' },
    file: { options: 'bi mime mime-type' },
    stat: { options: 'c: format:' },
    du: { options: 'achkmsd: max-depth: exclude:' },
    realpath: { options: 'e' },
    readlink: { options: 'ef' },
    tr: { options: 'cds', files: noFiles },
    uname: { options: 'amnprsv', files: noFiles },
    which: { options: 'a', files: noFiles },
    type: { options: 'apt', files: noFiles },
    date: {
      options: 'u',
      files: ({ operands }) => (operands.every(({ text }) => text.startsWith('+')) ? [] : undefined),
    },
    sed: { options: 'Enr quiet', files: afterScript((script) => SED_SCRIPT.test(script)) },
    awk: { options: 'F:', files: afterScript((script) => /^\{ ?print( \$(\d+|NF),?)* ?\}$/.test(script)) },
    jq: {
      options: 'MScenrs raw-output',
      files: afterScript((filter) => !/env|import|include|modulemeta/i.test(filter)),
    },
  } satisfies Record<string, Program>),
);

const FIND_FLAGS = names('( ) ! -a -and -o -or -not -empty -executable -print -print0 -prune -ls -quit -xdev');
const FIND_VALUED = names(
  '-name -iname -path -ipath -wholename -regex -iregex -type -size -perm -mtime -mmin -maxdepth -mindepth -printf',
);

/** The files that a command reads, if it is known to do nothing else. */
export function filesOnlyRead({ words: [name, ...args] }: Command): Word[] | undefined {
  if (!name) return [];
  const texts = textsOf(args);
  const line = texts.join(' ');
  // In a cluster, tree takes a value from the next word and reads on: `-Lo 1 file` writes.
  if (name.text === 'tree' && texts.some((text) => /^-\w*[ILP]./.test(text))) return undefined;
  switch (name.text) {
    case 'echo':
      return [];
    // -v and %n assign to a variable, such as PATH.
    case 'printf':
      return args[0]?.kind !== 'literal' || /^-|%[^a-zA-Z%]*[hjlLtz]*n/.test(texts[0] ?? '') ? undefined : [];
    case 'cd':
      return args.length === 1 && !line.startsWith('-') ? args : undefined;
    // Not -v, which evaluates a subscript.
    case 'test':
    case '[':
      return /^-[edfsrwxL]$/.test(texts[0] ?? '') && args.length === (name.text === '[' ? 3 : 2)
        ? args.slice(1, 2)
        : undefined;
    case 'command':
      return texts[0] === '-v' ? [] : undefined;
    case 'find':
      return foldersSearched(args);
    case 'node':
    case 'python':
    case 'python3':
    case 'git':
      return line === '--version' ? [] : undefined;
    default: {
      const program = PROGRAMS.get(name.text);
      const options = program && readOptions(args, program.options);
      return options && (program.files ? program.files(options) : options.operands);
    }
  }
}

function foldersSearched(args: Word[]): Word[] | undefined {
  const start = args.findIndex(({ text }) => /^[-(!]/.test(text));
  if (start < 0) return args;
  for (let index = start; index < args.length; index++) {
    const text = args[index]?.text ?? '';
    if (FIND_VALUED.includes(text)) index++;
    else if (!FIND_FLAGS.includes(text)) return undefined;
  }
  return args.slice(0, start);
}

/** Whether a command's program only reads, wherever its redirects lead. */
export function onlyReads(command: Command): boolean {
  return Boolean(filesOnlyRead(command) ?? gitRead(command));
}
