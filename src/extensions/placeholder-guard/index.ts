import { UserError } from '../../core/errors.js';
import type { Extension } from '../../core/extension.js';
import { oneLine } from '../../core/text.js';
import type { PreparedCall } from '../../core/tool.js';
import { linesOf } from '../../tools/lines.js';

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

/** Refuses a change that swaps code for a comment such as `// ... rest unchanged`, or a file's whole text for nothing. */
export function placeholderGuard(): Extension {
  return { wrapTool: (tool) => ({ ...tool, prepare: (args) => tool.prepare(args).then(refuseLoss) }) };
}

function refuseLoss(call: PreparedCall): PreparedCall {
  const { effect } = call;
  if (effect.kind !== 'write' || !effect.content.before) return call;
  const [old, fresh] = [significant(effect.content.before), significant(effect.content.after)];
  if (effect.content.whole && fresh.length === 0 && old.length > 0) {
    throw new UserError(
      `Nothing was written: the content is empty, which would erase ${effect.path}. Give its full text.`,
    );
  }
  const placeholder = findPlaceholder(old, fresh);
  if (!placeholder) return call;
  throw new UserError(
    `Nothing was written: the placeholder "${placeholder}" would take the place of real code. Use edit_file on just the lines that change, or write out all of the code.`,
  );
}

/** A new comment that stands for code which the change removes. Either alone is innocent. */
function findPlaceholder(old: string[], fresh: string[]): string | undefined {
  const [had, has] = [new Set(old), new Set(fresh)];
  const gained = fresh.filter((line) => !had.has(line));
  const placeholder = gained.find(isElision);
  const lost = old.filter((line) => !has.has(line)).length;
  // New code can outweigh what was dropped, so the loss of many lines counts whatever came in their place.
  return placeholder && (lost >= 5 || (lost >= 2 && lost >= gained.length)) ? oneLine(placeholder, 80) : undefined;
}

const significant = (bytes: Uint8Array) => linesOf(bytes).flatMap((line) => line.trim() || []);

function isElision(line: string): boolean {
  const comment = line.length < 200 ? COMMENT.exec(line.toLowerCase())?.[1] : undefined;
  return comment !== undefined && ELISIONS.some((elision) => elision.test(comment));
}
