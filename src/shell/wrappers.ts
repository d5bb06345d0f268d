import { argumentsOf, type Command, names, programOf, textsOf, type Word } from './command.js';
import { gitCall } from './git-call.js';
import { afterOptions, hasOption, valuesOf } from './options.js';

/** What a wrapper runs: a program with its arguments, or a line for a shell. */
export interface Wrapped {
  words?: Word[];
  script?: string;
  repeated?: boolean;
}

export const SHELLS = names('sh bash zsh dash ksh ash fish csh tcsh');

/** Programs that run the rest of their arguments, with their options that take a value. */
const PREFIXES = new Map(
  Object.entries({
    env: '-u -C -S --unset --chdir',
    xargs: '-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars',
    parallel: '-j -n -I --jobs',
    timeout: '-s -k --signal --kill-after',
    nice: '-n --adjustment',
    ionice: '-c -n',
    stdbuf: '-i -o -e',
    time: '-f -o',
    exec: '-a',
    sudo: '-u -g -C -D -h -p',
    flock: '-w -E --timeout',
    watch: '-n --interval',
    strace: '-e -o -s',
    npx: '-p --package',
    'npm exec': '-p -w --package --workspace',
    'uv run': '-p --python --with --project --directory --extra --group --package',
    'conda run': '-n -p --name --prefix',
    ...Object.fromEntries(
      [
        ...names('command builtin nohup setsid busybox caffeinate taskset chrt unbuffer xvfb-run cross-env bunx pnpx'),
        ...['pnpm exec', 'pnpm dlx', 'yarn exec', 'yarn dlx', 'poetry run', 'pipenv run', 'bundle exec'],
      ].map((name) => [name, '']),
    ),
  }),
);
const WITH_OPERAND = names('timeout flock taskset chrt');
const FOR_EACH = names('xargs parallel');

export function unwrap(command: Command): Wrapped[] {
  const program = programOf(command);
  const args = argumentsOf(command);
  if (SHELLS.includes(program)) return shellScript(command);
  if (program === 'eval') return [{ script: args.join(' ') }];
  if (program === 'trap') return [{ script: args.find((arg) => !arg.startsWith('-')) ?? '' }];
  if (program === 'find' || program === 'fd') return findActions(command.words);
  if (program === 'git') return gitScripts(command);
  if (program === 'command' && /^-[vV]$/.test(args[0] ?? '')) return [];

  const name = [`${program} ${args[0]}`, program].find((candidate) => PREFIXES.has(candidate));
  if (!name) return [];
  const own = command.words.slice(names(name).length);
  const rest = afterOptions(own, names(PREFIXES.get(name) ?? ''));
  const start = WITH_OPERAND.includes(name) ? 1 : rest.findIndex(({ text }) => !/^\w+=/.test(text));
  const words = start < 0 ? [] : rest.slice(start);
  const line = textsOf(words).join(' ');
  const split = name === 'env' ? valuesOf(textsOf(own.slice(0, own.length - rest.length)), 'S', 'split-string') : [];
  if (split.length > 0) return [{ script: `${split.join(' ')} ${line}` }];
  if (name === 'watch' || name === 'parallel') return [{ script: line, repeated: true }];
  if (words[0]?.text === '-c') return [{ script: words[1]?.text ?? '' }];
  if (args.includes('-c') && /^np[mx]/.test(name)) return [{ script: line }];
  return words.length > 0 ? [{ words, repeated: FOR_EACH.includes(name) }] : [];
}

/** What follows a shell's own options: the line after `-c`, or a script's name. */
export function shellOperands({ words }: Command): Word[] {
  return afterOptions(words.slice(1), names('-o +o -O +O --rcfile --init-file'));
}

function shellScript(command: Command): Wrapped[] {
  const operands = shellOperands(command);
  const options = textsOf(command.words.slice(1, command.words.length - operands.length));
  const script = hasOption(options, 'c') ? operands[0]?.text : command.input;
  return script === undefined ? [] : [{ script }];
}

function findActions(words: Word[]): Wrapped[] {
  const starts = programOf({ words }) === 'fd' ? /^(-[xX]|--exec(-batch)?)$/ : /^-(exec|ok)(dir)?$/;
  const actions: Word[][] = [];
  let current: Word[] | undefined;
  for (const word of words) {
    if (word.text === ';' || word.text === '+') current = undefined;
    else if (current) current.push(word);
    else if (starts.test(word.text)) {
      current = [];
      actions.push(current);
    }
  }
  return actions.map((action) => ({ words: action, repeated: true }));
}

function gitScripts(command: Command): Wrapped[] {
  const { subcommand, args } = gitCall(command);
  if (subcommand === 'rebase') return valuesOf(textsOf(args), 'x', 'exec').map((script) => ({ script }));
  const start = args.findIndex(({ text }) => ['submodule foreach', 'bisect run'].includes(`${subcommand} ${text}`));
  return start < 0 ? [] : [{ script: textsOf(afterOptions(args.slice(start + 1), [])).join(' '), repeated: true }];
}
