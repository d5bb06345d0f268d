import { oneLine } from '../core/text.js';

const COMMENT = /^(?:\/\/+|#+|\{?\/\*+|<!--|--|;+|%|"""|(?=\.\.\.[ (]|…|[[(]\.\.\.))(.*)$/;
const SUBJECT =
  '(?:code|file|contents?|functions?|methods?|class(?:es)?|implementations?|logic|imports?|lines|tests?|cases|routes|fields|config\\w*|styles|sections?|body)';
const ELISIONS = [
  /^\W*(?:\.\.\.|…)\W*$/,
  /^\W*(?:\.\.\.|…).*\b(?:rest|existing|remaining|other|previous|more|same|unchanged|omitted|etc|so on)\b/,
  new RegExp(
    `^\\W*(?:keep |the |all |your )*(?:rest of|remainder of|existing|remaining|original|other|previous) (?:\\w+ ){0,3}${SUBJECT}(?:\\W*$| (?:here|goes|go|remains?|stays?|as|below|above)\\b)`,
  ),
  /\b(?:remains?|stays?|is|are|left) (?:unchanged|the same|as is)\W*$/,
  new RegExp(
    `(?:^\\W*|\\b(?:rest|else|${SUBJECT}) )(?:unchanged|omitted|same as (?:before|above)|as before|no changes?)\\b`,
  ),
  /\bfor brevity\b/,
];

/** A new comment that stands for code which the change removes. Either alone is innocent. */
export function findPlaceholder(before: string[], after: string[]): string | undefined {
  const [old, fresh] = [before, after].map((lines) => lines.map((line) => line.trim()).filter(Boolean)) as [
    string[],
    string[],
  ];
  const [had, has] = [new Set(old), new Set(fresh)];
  const placeholder = fresh.find((line) => !had.has(line) && isElision(line));
  if (!placeholder) return undefined;
  const lost = old.filter((line) => !has.has(line)).length;
  const gained = fresh.filter((line) => !had.has(line)).length;
  // New code can outweigh what was dropped, so the loss of many lines counts whatever came in their place.
  return lost >= 5 || (lost >= 2 && lost >= gained) ? oneLine(placeholder, 80) : undefined;
}

function isElision(line: string): boolean {
  const comment = line.length < 200 ? COMMENT.exec(line.toLowerCase())?.[1] : undefined;
  return comment !== undefined && ELISIONS.some((elision) => elision.test(comment));
}
