import type { SlashCommand } from '../../core/slash-command.js';
import type { Editor } from './editor.js';

export interface Sources {
  commands: readonly SlashCommand[];
  /** What can follow `@`. */
  names: readonly string[];
}

export interface Completion {
  text: string;
  hint?: string;
  detail?: string;
}

const MAX_COMPLETIONS = 50;

/** The `/command` or `@name` that ends at the cursor. */
export function wordToComplete({ text, cursor }: Editor): string | undefined {
  if (/^\/[^\s/]*$/.test(text) && cursor === text.length) return text;
  const word = text.slice(0, cursor).split(/\s/).at(-1);
  return word?.startsWith('@') && !text.startsWith('!') ? word : undefined;
}

export function complete(word: string, { commands, names }: Sources): Completion[] {
  const query = word.slice(1).toLowerCase();
  if (word.startsWith('@')) {
    return rank(names, query).map((name) => ({ text: /\s/.test(name) ? `@"${name}"` : `@${name}` }));
  }
  return commands
    .filter(({ name }) => name.toLowerCase().startsWith(query))
    .sort((a, b) => Number(b.name === query) - Number(a.name === query))
    .map(({ name, argumentHint, summary }) => ({ text: `/${name}`, hint: argumentHint, detail: summary }));
}

/** Paths that start with the query, then file names that do, then paths that hold it; short ones first. */
function rank(names: readonly string[], query: string): string[] {
  const matches: { name: string; tier: number }[] = [];
  for (const name of names) {
    const lower = name.toLowerCase();
    if (!lower.includes(query) || /\p{Cc}/u.test(name)) continue;
    const tier = lower.startsWith(query) ? 0 : lower.startsWith(query, lower.lastIndexOf('/') + 1) ? 1 : 2;
    matches.push({ name, tier });
  }
  matches.sort((a, b) => a.tier - b.tier || a.name.length - b.name.length);
  return matches.slice(0, MAX_COMPLETIONS).map(({ name }) => name);
}
