import { indentOf, reindented } from '../../core/text.js';
import { type Definition, findDefinitions } from '../../workspace/code/by-indentation.js';

const IMPORT = /^(?:import [\w., ]+|from [\w.]+ import [\w, *]+)$/;
const IN_THE_EXPORT = /(?<=^|\n)module\.exports = \{(?:\n([ \t]*)| ?)(\w+): ([\s\S]*\}),?\s*\};?\s*$/;
const DOCSTRING = /^\s*[rR]?("""|''')[\s\S]*?\1[^\n]*/;

/** The closed code blocks of a reply. One with no fence at all may hold bare code. */
export function codeBlocks(reply: string): string[] {
  if (!reply.includes('```')) return [reply];
  return Array.from(reply.matchAll(/^[ \t]*```.*\n([\s\S]*?)^[ \t]*```[ \t]*$/gm), ([, code = '']) => code);
}

/** The first block, if it is all of this file. One that lacks a function or half of the lines would erase them. */
export function wholeFileIn(reply: string, old: readonly string[]): string | undefined {
  const block = reply.includes('```') ? codeBlocks(reply)[0] : undefined;
  const lines = block?.split('\n') ?? [];
  const names = findDefinitions(lines).map(({ name }) => name);
  const wordy = (some: readonly string[]) => some.flatMap((line) => (/\w/.test(line) ? [line.trim()] : []));
  const [before, after] = [wordy(old), new Set(wordy(lines))];
  const keepsHalf = before.filter((line) => after.has(line)).length >= Math.floor(before.length / 2);
  const keepsFunctions = findDefinitions(old).every(({ name }) => names.includes(name));
  return after.size > 0 && keepsHalf && keepsFunctions ? block : undefined;
}

/** A function's code without its Python docstring, and the docstring's text. */
export function splitDocstring(code: string): { code: string; doc?: string } {
  const [whole, head = '', , doc] =
    /^((?:\s*[#@].*\n)*\s*(?:async )?def (?:.*[^:\n]\n)*?.*:\n)\s*[rR]?("""|''')([\s\S]*?)\2[^\n]*\n/.exec(code) ?? [];
  return whole ? { code: head + code.slice(whole.length), doc: doc?.trim() } : { code };
}

/**
 * The file with the block's functions in place of those of the same name, and with its new helpers and imports.
 * Nothing unless the block changes one of `targets`. The rest of the block, such as an example of use, is left out.
 */
export function replaceByName(file: string, block: string, targets: readonly Definition[]): string | undefined {
  const [lines, given] = [file.split('\n'), declared(block, file).split('\n')];
  const existing = findDefinitions(lines);
  const offered = findDefinitions(given);
  // Of a function that is given twice, the first is the old one.
  const latest = (name: string) => offered.findLast((one) => one.name === name);
  const replaced = targets.filter(
    ({ name }) => latest(name) && targets.filter((one) => one.name === name).length === 1,
  );
  const first = replaced.toSorted((a, b) => a.start - b.start)[0];
  if (!first) return undefined;

  const result = [...lines];
  for (const target of replaced.toSorted((a, b) => b.start - a.start)) {
    const { start, end } = latest(target.name) as Definition;
    const old = lines.slice(target.start, target.end);
    result.splice(target.start, old.length, ...keepingFrom(old, reindented(given.slice(start, end), old[0] ?? '')));
  }
  if (wordsOf(result) === wordsOf(lines)) return undefined;

  const isUsed = (name: string) => new RegExp(`\\b${name}\\b`).test(result.join('\n'));
  const isHelper = ({ name, start }: Definition) =>
    !indentOf(given[start] ?? '') && !existing.some((one) => one.name === name) && isUsed(name);
  const helpers = offered.filter(isHelper).flatMap(({ start, end }) => [...given.slice(start, end), '']);
  result.splice(statementAbove(lines, first.start), 0, ...helpers);
  const isNeeded = (line: string) => IMPORT.test(line) && !lines.includes(line) && isUsed(/\w+$/.exec(line)?.[0] ?? '');
  const isLocal = (line: string) => existing.some(({ name }) => line.split(/\W+/).slice(1).includes(name));
  const firstImport = lines.findIndex((line) => IMPORT.test(line) && !line.includes('__future__'));
  const top = statementAbove(lines, first.start);
  result.splice(
    firstImport < 0 ? top : Math.min(firstImport, top),
    0,
    ...given.filter((line) => isNeeded(line) && !isLocal(line)),
  );
  return result.join('\n');
}

/** A model that has seen `module.exports = { name }` may write the function right there. */
function declared(block: string, file: string): string {
  return block.replace(IN_THE_EXPORT, (whole, indent = '', name, code) =>
    file.includes(`${name}: `) ? whole : `${indent}const ${name} = ${code}`,
  );
}

/** A new layout alone is no change. */
const wordsOf = (lines: readonly string[]): string =>
  lines
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join('\n');

/** A model leaves out what it does not change: the function's export, and its docstring. */
function keepingFrom(old: string[], fresh: string[]): string[] {
  const exported = /^\s*(?:export (?:default )?|pub(?:\(\w+\))? )/.exec(old[0] ?? '')?.[0];
  const [head = '', ...rest] = fresh;
  const lines = [exported && !/^\s*(?:export|pub)\b/.test(head) ? exported + head.trimStart() : head, ...rest];
  const bodyOf = (some: string[]) => some.findIndex((line) => /:\s*(?:#.*)?$/.test(line)) + 1;
  const docstring = /^\s*(?:async )?def /.test(head) && DOCSTRING.exec(old.slice(bodyOf(old)).join('\n'))?.[0];
  if (!docstring || bodyOf(lines) === 0) return lines;
  const body = lines.slice(bodyOf(lines)).join('\n');
  const indent = indentOf(body.replace(/^\s*\n/, ''));
  const kept = indent === indentOf(docstring.replace(/^\s*\n/, '')) ? docstring : indent + docstring.trimStart();
  return [
    ...lines.slice(0, bodyOf(lines)),
    ...(DOCSTRING.test(body) ? body.replace(DOCSTRING, () => kept) : `${kept}\n${body}`).split('\n'),
  ];
}

/** The start of the top-level statement that holds a line, with its decorators and comments. */
function statementAbove(lines: readonly string[], index: number): number {
  const start = Math.max(
    0,
    lines.slice(0, index + 1).findLastIndex((line) => /^\S/.test(line)),
  );
  const blank = lines.slice(0, start).findLastIndex((line) => !line.trim());
  return lines.slice(blank + 1, start).every((line) => /^(?:[@\s]|#(?!!)|\/[/*])/.test(line)) ? blank + 1 : start;
}
