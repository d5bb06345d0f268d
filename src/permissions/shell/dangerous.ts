import { basename } from 'node:path';
import type { Disk } from '../../core/disk.js';
import { argumentsOf, type Command, programOf } from '../../shell/command.js';
import { hasOption, operandsOf } from '../../shell/options.js';
import { SHELLS, shellOperands } from '../../shell/wrappers.js';
import { gitDanger } from './dangerous-git.js';

const MANY_FILES = 10;

const BULK_DELETE = 'It can delete many files at once.';
const RUNS_DOWNLOAD = 'It runs code from the network.';

/** Commands that are dangerous whatever else they are given, by how they start. */
const ALWAYS: [RegExp, string][] = [
  [/^(sudo|sudoedit|doas|su|pkexec|run0) /, "It runs with another user's rights."],
  [/^(rimraf|del-cli|shred|srm)(@\S+)? /, BULK_DELETE],
  [/^(mkfs\S*|mke2fs|mkswap|newfs\S*|wipefs|blkdiscard|[cs]?fdisk|s?gdisk|parted|cryptsetup) /, 'It writes to a disk.'],
  [/^diskutil (?!list|info)/, 'It writes to a disk.'],
  [/^(shutdown|reboot|halt|poweroff|pkill|killall|kill (\S+ )+-1) /, 'It can stop programs outside this project.'],
  [/^(systemctl|launchctl) (?!status|show|list|is-|cat)|^crontab (?!-l )/, "It changes this machine's services."],
  [/^(ssh|scp|sftp) |^rsync .* [\w.@-]+:/, 'It reaches another machine.'],
  [
    /^(npm|pnpm|yarn( npm)?|bun|cargo|poetry|uv) (un)?publish |^(twine upload|(gem|docker|podman) push) /,
    'It publishes.',
  ],
  [/^gh (pr|release|repo|gist) (create|merge|delete|upload) /, 'It publishes.'],
  [
    /^(docker|podman) (\w+ prune|volume rm) |^(terraform destroy|kubectl delete) /,
    'It deletes data outside this project.',
  ],
];

const INTERPRETER = /^(python[\d.]*|node|deno|bun|ruby|perl|php)$/;
const TREE_REMOVAL = /\b(rmtree|remove_tree|rm_rf?)\b|\brm(dir)?(Sync)?\(.{0,200}recursive|\brm\s+-\w{0,5}[rR]/;
const DOWNLOADER = /^(curl|wget|fetch|https?|nc)$/;

/** Why a command can lose much work at once or reach past the project, if it can. `line` is all the line's commands. */
export function dangerOf(command: Command, line: Command[], disk: Disk): string | undefined {
  const program = programOf(command);
  const args = argumentsOf(command);
  if (program !== '[' && isComputed(command)) return 'lcode cannot tell which program it runs.';
  if (program === 'git') return gitDanger(command, disk);
  const start = `${[program, ...args.slice(0, 4)].join(' ')} `;
  return (
    ALWAYS.find(([pattern]) => pattern.test(start))?.[1] ??
    (deletesInBulk(command) ? BULK_DELETE : undefined) ??
    (/^ch(mod|own|grp)$/.test(program) && hasOption(args, 'R', 'recursive') ? 'It changes a whole tree.' : undefined) ??
    unseenCode(command, line)
  );
}

function isComputed({ words: [name] }: Command): boolean {
  return name?.kind === 'matched' || (name?.kind === 'open' && /[\s$`{})]/.test(basename(name.text)));
}

function deletesInBulk(command: Command): boolean {
  const program = programOf(command);
  const args = argumentsOf(command);
  if (program === 'find') return args.includes('-delete');
  if (program === 'rsync') return args.some((arg) => /^--(del|remove-source-files)/.test(arg));
  if (INTERPRETER.test(program)) return [...args, command.input ?? ''].some((code) => TREE_REMOVAL.test(code));
  if (!['rm', 'unlink', 'truncate'].includes(program)) return false;
  const unlisted = command.repeated || command.words.some((word) => word.kind !== 'literal');
  return unlisted || hasOption(args, 'rR', 'recursive') || operandsOf(args).length > MANY_FILES;
}

/** A shell or an interpreter whose code comes from a pipe, or from a download in the same line. */
function unseenCode(command: Command, line: Command[]): string | undefined {
  const program = programOf(command);
  const isShell = [...SHELLS, 'source', '.'].includes(program);
  if (!isShell && !INTERPRETER.test(program)) return undefined;
  const args = argumentsOf(command);
  const [script] = shellOperands(command);
  const options = args.slice(0, script && command.words.indexOf(script) - 1);
  const fromInput =
    !script || script.text === '/dev/stdin' || options.includes('-') || (isShell && hasOption(options, 's'));
  const computed = [script, ...(fromInput ? command.reads : [])].some((word) => /<\(|\$\(|`/.test(word?.text ?? ''));
  const streamed = fromInput && command.piped && command.input === undefined;

  const downloads = line.filter((other) => DOWNLOADER.test(programOf(other)));
  const fetched = downloads.flatMap(({ words, writes }) => [...words, ...writes]).map(({ text }) => basename(text));
  if (downloads.length > 0 && (streamed || computed || fetched.includes(basename(script?.text ?? '\0')))) {
    return RUNS_DOWNLOAD;
  }
  const substituted = [script, ...command.reads].some((word) => word?.text.startsWith('<('));
  return isShell && (streamed || substituted) ? 'It runs commands that lcode cannot see.' : undefined;
}
