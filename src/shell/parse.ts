import { resolve } from 'node:path';
import {
  type AndOr,
  type Command as CommandNode,
  forEachChild,
  parse,
  type Redirection,
  type SyntaxNode,
  type Word as WordNode,
} from 'unbash';
import type { Disk } from '../core/disk.js';
import { argumentsOf, type Command, programOf, textsOf, type Word } from './command.js';
import { expandWord } from './words.js';
import { unwrap } from './wrappers.js';

const MAX_LENGTH = 200_000;
const MAX_COMMANDS = 1000;
const MAX_WORDS = 20_000;
const MAX_WRAPPERS = 8;

/** Syntax that only joins commands. Whatever else is not part of a plain word makes a line opaque. */
const PLAIN = new Set<SyntaxNode['type']>([
  ...(['Script', 'Statement', 'CompoundList', 'AndOr', 'Pipeline', 'Subshell', 'BraceGroup', 'If', 'Elif'] as const),
  ...(['Time', 'Negation', 'Command', 'Assignment', 'Redirected', 'Redirect', 'FileDescriptor', 'HereString'] as const),
  ...(['HereDoc', 'HereDocDelimiter', 'HereDocBody', 'Word', 'Literal', 'Glob', 'SingleQuoted'] as const),
  ...(['DoubleQuoted', 'AnsiCQuoted'] as const),
]);
const LOOPS = new Set<SyntaxNode['type']>(['For', 'ArithmeticFor', 'While', 'Select']);
const OWN_SHELL = new Set<SyntaxNode['type']>(['Subshell', 'CommandExpansion', 'ProcessSubstitution']);
const NO_WORDS = { words: [], source: '', variables: [] };

export interface Line {
  /** Every command that may run, once for each folder that it may run in. */
  commands: Command[];
  /** It has variables, substitutions, loops or the like, so its commands do not tell all that it does. */
  opaque: boolean;
  /** Why it could not be read to its end. */
  fault?: string;
}

type Scope = Pick<Command, 'wrapped' | 'repeated' | 'piped'> & { depth: number };

/** The folders that the shell may be in afterwards, by exit status. */
interface Exits {
  passed: string[];
  failed: string[];
}

const union = (...lists: string[][]) => [...new Set(lists.flat())];
const either = (folders: string[]): Exits => ({ passed: folders, failed: folders });

/** Where a line would run. */
export interface ShellSite {
  places: { project: string; home: string };
  disk: Disk;
}

export function parseLine(source: string, { places, disk }: ShellSite): Line {
  const line: Line = { commands: [], opaque: false };
  const variables = new Map([['HOME', places.home]]);
  let wordCount = 0;

  function expand(word: WordNode, folder: string): Word[] {
    const words = expandWord(word, { folder, variables, disk });
    wordCount += words.length;
    if (wordCount > MAX_WORDS) throw new RangeError(`more than ${MAX_WORDS} words`);
    return words;
  }

  function visit(node: SyntaxNode, folders: string[], scope: Scope): Exits {
    if (!scope.wrapped && !isPlain(node)) line.opaque = true;
    if (node.type === 'Script') line.fault ??= node.errors?.[0]?.message;
    if (node.type === 'AndOr') return visitChain(node, folders, scope);
    if (node.type === 'Command') return visitCommand(node, folders, scope);
    if (node.type === 'Redirected') {
      for (const folder of folders) add({ ...scope, ...redirects(node.redirects, folder), ...NO_WORDS, folder }, scope);
    }
    if (node.type === 'Pipeline' && node.commands.length > 1) {
      for (const [index, part] of node.commands.entries()) {
        visit(part, folders, { ...scope, piped: scope.piped || index > 0 });
      }
      return either(folders);
    }
    const inner = { ...scope, repeated: scope.repeated || LOOPS.has(node.type) };
    // A branch may be skipped, so after it the shell can still be where it was.
    const straight =
      node.type === 'Script' || node.type === 'CompoundList' || (node.type === 'Statement' && !node.background);
    let after = folders;
    forEachChild(node, (child) => {
      const { passed, failed } = visit(child, after, inner);
      after = union(passed, failed, straight ? [] : after);
    });
    return either(OWN_SHELL.has(node.type) ? folders : after);
  }

  function visitChain({ commands, operators }: AndOr, folders: string[], scope: Scope): Exits {
    return commands.reduce<Exits>(
      (before, part, index) => {
        const onFailure = operators[index - 1] === '||';
        const { passed, failed } = visit(part, onFailure ? before.failed : before.passed, scope);
        return onFailure
          ? { passed: union(before.passed, passed), failed }
          : { passed, failed: union(before.failed, failed) };
      },
      { passed: folders, failed: [] },
    );
  }

  function visitCommand(node: CommandNode, reached: string[], scope: Scope): Exits {
    const folders = reached.length > 0 ? reached : [places.project];
    const echoes = node.name?.text === 'echo' ? node.args.filter(hasOnlyStatus) : [];
    forEachChild(node, (child) => void (echoes.includes(child as WordNode) || visit(child, folders, scope)));
    const typed = node.name ? [node.name, ...node.args] : [];
    const assignments = node.prefix.filter((part) => part.type === 'Assignment');
    const exits = folders.map((folder): Exits => {
      const words = typed.flatMap((word): Word[] =>
        word.type === 'Word' && !echoes.includes(word) ? expand(word, folder) : [{ text: word.text, kind: 'literal' }],
      );
      for (const { name, value } of node.name ? [] : assignments) {
        if (value.type === 'Word') variables.set(name, textsOf(expand(value, folder)).join(' ').slice(0, 4096));
      }
      const source = typed.map((word) => word.text).join(' ');
      const command = { ...scope, ...redirects(node.redirects, folder), words, source, folder };
      const span: Command['span'] = scope.wrapped ? undefined : [node.pos, node.end];
      add({ ...command, span, variables: assignments.map((assignment) => assignment.text) }, scope);
      if (!['cd', 'pushd'].includes(programOf(command))) return either([folder]);
      const target = resolve(folder, argumentsOf(command).find((word) => !/^-./.test(word)) ?? places.home);
      const failed = disk.kindOf(target) === 'folder' && node.redirects.length === 0 ? [] : [folder];
      return { passed: [target], failed };
    });
    return { passed: union(...exits.map((exit) => exit.passed)), failed: union(...exits.map((exit) => exit.failed)) };
  }

  function redirects(nodes: readonly Redirection[], folder: string): Pick<Command, 'reads' | 'writes' | 'input'> {
    const found: ReturnType<typeof redirects> = { reads: [], writes: [] };
    for (const node of nodes) {
      const targets = node.type === 'HereDoc' || !node.target ? [] : expand(node.target, folder);
      if (node.type !== 'Redirect') found.input = node.type === 'HereDoc' ? node.body.text : textsOf(targets).join(' ');
      else if (!(node.operator.endsWith('&') && /^(\d+|-)$/.test(node.target?.text ?? ''))) {
        found[node.operator.includes('>') ? 'writes' : 'reads'].push(
          ...targets.filter(({ text }) => text !== '/dev/null'),
        );
      }
    }
    return found;
  }

  function add(command: Command, { depth }: Scope): void {
    if (depth > MAX_WRAPPERS) throw new RangeError(`more than ${MAX_WRAPPERS} wrappers deep`);
    if (line.commands.push(command) > MAX_COMMANDS) throw new RangeError(`more than ${MAX_COMMANDS} commands`);
    const { words, reads, writes, variables: assigned } = command;
    const open = [...words, ...reads, ...writes].some((word) => word.kind === 'open');
    if (!command.wrapped && (open || (words.length === 0 && assigned.length > 0))) line.opaque = true;
    for (const { script, words = [], repeated } of unwrap(command)) {
      const scope = { wrapped: true, repeated: command.repeated || !!repeated, piped: command.piped, depth: depth + 1 };
      if (script !== undefined) visit(parse(script), [command.folder], scope);
      else add({ ...command, ...scope, words, source: textsOf(words).join(' '), reads: [], writes: [] }, scope);
    }
  }

  try {
    if (source.length > MAX_LENGTH) throw new RangeError(`longer than ${MAX_LENGTH} characters`);
    visit(parse(source), [places.project], { wrapped: false, repeated: false, piped: false, depth: 0 });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    line.fault = error.message;
  }
  return line;
}

function isPlain(node: SyntaxNode): boolean {
  return PLAIN.has(node.type) && !(node.type === 'Statement' && node.background);
}

/** Such as the word of `echo "exit: $?"`, which models put after every other command. */
function hasOnlyStatus({ text }: { text: string }): boolean {
  return text.includes('$?') && /^[\w\s"':=.,-]*$/.test(text.replaceAll('$?', ''));
}
