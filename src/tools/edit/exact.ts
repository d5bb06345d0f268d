import type { Splice } from './source.js';

/** Its texts are in the form of `Source.text`. */
export interface Edit {
  old: string;
  new: string;
  all: boolean;
}

export interface Matches {
  splices: Splice[];
  /** What had to be ignored for the old text to match, if anything. */
  ignored?: string;
  /** The file shows that the edit has been made already. */
  applied?: boolean;
  repairs?: string[];
}

/** The places of a part, which may have `shared` characters in common. A lone one is checked for an overlapping twin. */
export function indexesOf(text: string, part: string, shared = 0): number[] {
  const found: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length - shared)) found.push(at);
  const twin = found.length === 1 ? text.indexOf(part, (found[0] ?? 0) + 1) : -1;
  return twin < 0 ? found : [...found, twin];
}

export function exactMatches(text: string, edit: Edit): Splice[] {
  return indexesOf(text, edit.old).map((start) => ({ start, end: start + edit.old.length, text: edit.new }));
}
