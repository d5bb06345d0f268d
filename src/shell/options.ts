import { names, type Word } from './command.js';

export interface Options {
  operands: Word[];
  /** Such as `n` and `max-count`. */
  given: Set<string>;
}

/**
 * Reads arguments strictly, and gives nothing if one option is not known. `known` is the short options as getopt takes
 * them, then the long ones: a colon marks a value, and `#` allows `-20`. No option that takes a path may be in it.
 */
export function readOptions(args: Word[], known: string): Options | undefined {
  const [short = '', ...long] = names(known);
  const found: Options = { operands: [], given: new Set() };
  const rest = [...args];
  for (let word = rest.shift(); word; word = rest.shift()) {
    if (word.text === '--') return { ...found, operands: [...found.operands, ...rest] };
    if (!/^-./s.test(word.text)) {
      found.operands.push(word);
      continue;
    }
    const option = word.text.startsWith('--') ? readLong(word.text, long) : readShort(word.text, short);
    if (!option) return undefined;
    for (const name of option.names) found.given.add(name);
    const value = option.takesNext ? rest.shift() : undefined;
    // A glob's order is unknown, and on BSD everything after the first operand is one too.
    if (value && (value.kind !== 'literal' || found.operands.length > 0)) found.operands.push(value);
  }
  return found;
}

function readLong(text: string, known: string[]): { names: string[]; takesNext: boolean } | undefined {
  const [name = '', value] = text.slice(2).split('=');
  if (known.includes(`${name}:`)) return { names: [name], takesNext: value === undefined };
  return known.includes(name) && !name.endsWith(':') ? { names: [name], takesNext: false } : undefined;
}

function readShort(text: string, known: string): { names: string[]; takesNext: boolean } | undefined {
  if (/^-\d+$/.test(text) && known.includes('#')) return { names: [], takesNext: false };
  const letters = [...text.slice(1)];
  const valued = letters.findIndex((letter) => known.includes(`${letter}:`));
  const flags = valued < 0 ? letters : letters.slice(0, valued + 1);
  if (!flags.every((letter) => /\w/.test(letter) && known.includes(letter))) return undefined;
  return { names: flags, takesNext: valued === letters.length - 1 };
}

/** Loosely, to find trouble: in a cluster such as `-rf` too, and a long option also where it is cut short. */
export function hasOption(args: string[], letters: string, ...long: string[]): boolean {
  const end = args.indexOf('--');
  return args.slice(0, end < 0 ? undefined : end).some((arg) => {
    if (/^--./.test(arg)) return long.some((name) => name.startsWith(arg.slice(2).replace(/=.*/s, '')));
    return [...(/^-(\w+)/.exec(arg)?.[1] ?? '')].some((letter) => letters.includes(letter));
  });
}

/** Loosely: the arguments that are not options. */
export function operandsOf(args: string[]): string[] {
  const end = args.indexOf('--');
  return args.filter((arg, index) => (end >= 0 && index > end) || !arg.startsWith('-'));
}

/** Loosely: the values of `-o x`, `-so x`, `-ox`, `--output x` and `--output=x`. */
export function valuesOf(args: string[], letter: string, long: string): string[] {
  const option = new RegExp(`^(?:--${long}(?:=|$)|-[a-zA-Z]*?${letter})(.*)`, 's');
  return args.flatMap((arg, index) => {
    const attached = option.exec(arg)?.[1];
    return attached === undefined ? [] : [attached || (args[index + 1] ?? '')];
  });
}

/** What follows the options in front, of which those in `valued` take the next word. */
export function afterOptions(words: Word[], valued: string[]): Word[] {
  let index = 0;
  for (let text = words[0]?.text; text && /^[-+]/.test(text); text = words[index]?.text) {
    if (text === '--') return words.slice(index + 1);
    const cluster = /^[-+][a-zA-Z]+$/.test(text) ? [...text.slice(1)].map((letter) => text[0] + letter) : [text];
    index += cluster.findIndex((option) => valued.includes(option)) === cluster.length - 1 ? 2 : 1;
  }
  return words.slice(index);
}
