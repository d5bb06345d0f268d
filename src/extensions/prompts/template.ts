import { shellWord } from '../../core/text.js';

const ARGUMENT = String.raw`\$ARGUMENTS(?:\[(?<item>\d)\])?|\$@|\$(?<position>\d)(?![\d.,]\d)`;
const PLACEHOLDER = new RegExp(String.raw`(?<=^|\s)!\x60(?<command>[^\x60\n]+)\x60|${ARGUMENT}`, 'g');
const MENTION = /(?<=^|\s)@([\w./-]*\w)/g;

export interface Expansion {
  text: string;
  /** The argument, if the text has no place for it. */
  rest: string;
  /** What the file wants run, and read. */
  commands: string[];
  files: string[];
}

/** Fills in a command's or a skill's text. That is one pass, so the arguments stay text whatever they hold. */
export function expand(template: string, argument: string): Expansion {
  const words = Array.from(
    argument.matchAll(/"([^"]*)"|'([^']*)'|\S+/g),
    ([word, double, single]) => double ?? single ?? word,
  );
  // Claude Code counts from 0, and other agents from 1.
  const first = /\$0(?![\d.,])/.test(template) ? 0 : 1;
  const commands: string[] = [];
  let isUsed = false;

  function fill(text: string, quote: (words: string[]) => string): string {
    return text.replace(PLACEHOLDER, (placeholder, command?: string, item?: string, position?: string) => {
      if (command) {
        commands.push(fill(command, (some) => some.map(shellWord).join(' ')));
        return `(the output of \`${commands.at(-1)}\`)`;
      }
      const word = words[item ? Number(item) : Number(position) - first];
      if ((item || position) && word === undefined) return item ? '' : placeholder;
      isUsed = true;
      return quote(word === undefined ? words : [word]);
    });
  }

  const text = fill(template, (some) => (some === words ? argument : some.join(' ')));
  const files = Array.from(template.matchAll(MENTION), ([, name = '']) => name);
  return { text, rest: isUsed ? '' : argument, commands, files };
}
