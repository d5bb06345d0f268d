// The index is a text file with a line for each source file. A search scans its bytes for each term, which takes
// milliseconds where loading it as a structure would take a second.
//   PATH ⇥ STAMP ⇥ term:count … =termOfADefinition:count … /termOfThePath:count … ⇥ name@line …
import type { Definition } from '../../workspace/code/by-indentation.js';
import { fullName } from '../../workspace/code/definitions.js';
import { countTerms } from './terms.js';

/** What stands before a term. */
export const FIELDS = { text: '', definitions: '=', path: '/' };
export type Field = keyof typeof FIELDS;

/** Without `definitions`, the line is one that is yet to be parsed. */
export function lineFor(path: string, stamp: string, text: string, definitions?: Definition[]): string {
  const counts = {
    text: countTerms(text),
    definitions: countTerms(definitions?.map(({ name }) => name).join(' ') ?? ''),
    path: countTerms(path.replace(/\.\w+$/, '')),
  };
  const terms = Object.entries(FIELDS).flatMap(([field, mark]) =>
    Array.from(counts[field as Field], ([term, times]) => ` ${mark}${term}:${times}`),
  );
  const names = definitions?.map((one) => `${fullName(one)}@${one.start + 1}`).join(' ') ?? '?';
  return [path, stamp, terms.join(''), names].join('\t');
}

export const isUnparsed = (line: string): boolean => line.endsWith('\t?');

export class IndexFile {
  /** Where each line starts, and then where the file ends. */
  readonly #starts = [0];

  constructor(private readonly bytes: Buffer) {
    for (let end = bytes.indexOf(10); end >= 0; end = bytes.indexOf(10, end + 1)) this.#starts.push(end + 1);
  }

  get size(): number {
    return this.#starts.length - 1;
  }

  get averageBytes(): number {
    return this.bytes.length / this.size;
  }

  /** The length of a file's line, which grows with the number of its terms. */
  bytesOf(file: number): number {
    return (this.#starts[file + 1] ?? 0) - (this.#starts[file] ?? 0);
  }

  pathOf(file: number): string {
    return this.bytes.toString('utf8', this.#starts[file], this.bytes.indexOf(9, this.#starts[file]));
  }

  lineOf(file: number): string {
    return this.bytes.toString('utf8', this.#starts[file], (this.#starts[file + 1] ?? 0) - 1);
  }

  definitionsOf(file: number): { name: string; line: number }[] {
    const names = this.lineOf(file).split('\t')[3] ?? '';
    return Array.from(names.matchAll(/(\S+)@(\d+)/g), ([, name = '', line]) => ({ name, line: Number(line) }));
  }

  /** How often each file has a term, by the file's number. */
  find(term: string): Map<number, Partial<Record<Field, number>>> {
    const found = new Map<number, Partial<Record<Field, number>>>();
    const needle = Buffer.from(`${term}:`);
    let file = 0;
    for (let at = this.bytes.indexOf(needle); at >= 0; at = this.bytes.indexOf(needle, at + 1)) {
      const field = FIELD_AFTER[this.bytes[at - 1] ?? 0];
      if (!field) continue;
      while ((this.#starts[file + 1] ?? Infinity) <= at) file++;
      const times = Number.parseInt(this.bytes.toString('latin1', at + needle.length, at + needle.length + 6), 10);
      found.set(file, { ...found.get(file), [field]: times || 0 });
    }
    return found;
  }
}

const FIELD_AFTER: Record<number, Field> = Object.fromEntries(
  Object.entries(FIELDS).map(([field, mark]) => [(mark || ' ').charCodeAt(0), field as Field]),
);
