const PLAIN: [RegExp, string][] = [
  [/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, ' '],
  [/[\u2018-\u201B]/g, "'"],
  [/[\u201C-\u201F]/g, '"'],
  [/[\u2010-\u2015\u2212]/g, '-'],
];

/** The scripts that are written without spaces, and their punctuation. For a character class. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\u3001-\u303F\u30FC\uFF01-\uFF65`;

/** Text with the spaces, quotes and dashes that a model types for the special ones. Its length stays the same. */
export function asTyped(text: string): string {
  return PLAIN.reduce((result, [special, plain]) => result.replace(special, plain), text);
}
