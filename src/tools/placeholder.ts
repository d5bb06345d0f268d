import { oneLine } from '../core/text.js';

/** A comment on a line of its own, or as all there is of a body, or words after an ellipsis. */
const COMMENT = /(?:^(?:(?:pass +)?#+|\/\/+|\/\*+|<!--|--|;+|%|"""|(?=\.\.\.[ (]|…|[[(]\.\.\.))|\{ *\/\*+)(.*)$/;
const DOTS = '(?:\\.\\.\\.|…)';
const CODE =
  '(?:code|file|contents?|functions?|methods?|class(?:es)?|implementations?|logic|imports?|lines|tests?|cases|routes|fields|config\\w*|styles|sections?|body)';
const ELISIONS = [
  `^\\W*${DOTS}\\W*$`,
  `^\\W*${DOTS}.*\\b(?:rest|existing|remaining|other|previous|more|same|unchanged|omitted|etc|so on)\\b`,
  `^\\W*(?:(?:keep|the|all|your) )*(?:rest of|remainder of|existing|remaining|original|previous) (?:\\w+ ){0,3}${CODE}\\W*$`,
  `\\b(?:rest of|existing|remaining|original|previous|other) (?:\\w+ ){0,3}${CODE} ?(?:${DOTS}|(?:go |goes )?here\\W*$)`,
  `(?:^\\W*|\\b(?:rest|else|${CODE})(?: above| below)? )(?:(?:remains?|stays?|is|are|left) )?(?:unchanged|omitted|(?:the )?same(?: as \\w+)?|as before|as is|no changes?)\\W*$`,
  '\\bfor brevity\\b',
].map((source) => new RegExp(source));

/** A new comment that stands for code which the change removes. Either alone is innocent. */
export function findPlaceholder(before: string[], after: string[]): string | undefined {
  const [old, fresh] = [significant(before), significant(after)];
  const [had, has] = [new Set(old), new Set(fresh)];
  const gained = fresh.filter((line) => !had.has(line));
  const placeholder = gained.find(isElision);
  const lost = old.filter((line) => !has.has(line)).length;
  // New code can outweigh what was dropped, so the loss of many lines counts whatever came in their place.
  return placeholder && (lost >= 5 || (lost >= 2 && lost >= gained.length)) ? oneLine(placeholder, 80) : undefined;
}

const significant = (lines: string[]) => lines.map((line) => line.trim()).filter(Boolean);

function isElision(line: string): boolean {
  const comment = line.length < 200 ? COMMENT.exec(line.toLowerCase())?.[1] : undefined;
  return comment !== undefined && ELISIONS.some((elision) => elision.test(comment));
}
