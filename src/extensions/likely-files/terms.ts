import { stemmer } from 'stemmer';

const IDENTIFIER = /[A-Za-z_][A-Za-z\d_]{1,59}/g;
const WORD = /[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*/g;
const MAX_REMEMBERED = 200_000;

const known = new Map<string, string[]>();

/** `parse_args` and `parseArgs` both give `pars`, `arg` and `parsearg`. */
function termsOfName(name: string): string[] {
  let terms = known.get(name);
  if (terms) return terms;
  const words = name.match(WORD) ?? [];
  terms = [...words, ...(words.length > 1 ? [words.join('')] : [])].filter((word) => word.length > 1).map(stemmer);
  if (known.size === MAX_REMEMBERED) known.clear();
  // A copy, since a part of a string keeps the whole file in memory.
  known.set(Buffer.from(name).toString(), terms);
  return terms;
}

/** How often each term occurs in a text. */
export function countTerms(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of text.match(IDENTIFIER) ?? []) {
    for (const term of termsOfName(name)) counts.set(term, (counts.get(term) ?? 0) + 1);
  }
  return counts;
}
