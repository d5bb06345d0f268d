import { isTestFile } from '../../core/paths.js';
import { indentOf } from '../../core/text.js';
import { linesAt, type OpenSource, type SourceLine, textAt } from './source-file.js';
import type { Spectrum } from './spectrum.js';

const MAX_LINES = 24;
/** Only so many of the spectrum's lines are looked at, since that reads their files. */
const MAX_RANKED = 300;
/** A longer line is data, or was made by a program. */
const MAX_LINE_CHARS = 200;
const RAISES = /^\s*(?:raise|throw)\b/;
/** These say where control goes, and hold nothing to correct. */
const HOLDS_NOTHING =
  /^\W*(?:(?:else|try|finally|break|continue|pass|return)\W*)?$|^\s*(?:(?:async )?(?:def|function)|class|import|from) /;
const DECIDES = /\b(?:if|elif|while|and|or)\b|&&|\|\|| \? /;
/** The lines of a branch that was wrongly taken score as high as the condition that led there. */
const PLAIN_WEIGHT = 0.8;

/** The lines most likely to be wrong: where the project's code gave up, then what sets the failing tests apart. */
export async function findSuspectLines(
  open: OpenSource,
  stack: readonly SourceLine[],
  { passed, lines }: Spectrum,
): Promise<SourceLine[]> {
  const innermost = stack.find(({ file }) => !isTestFile(file.place.path));
  const own = lines.filter(({ path }) => !isTestFile(path));
  // With no passing test, all score alike. That is of use only if each can have its turn.
  const candidates = passed > 0 || own.length <= MAX_LINES ? own.slice(0, MAX_RANKED) : [];
  const ranked = (await linesAt(open, candidates))
    .map((one) => ({ ...one, score: one.score * (DECIDES.test(textAt(one)) ? 1 : PLAIN_WEIGHT) }))
    .sort((a, b) => b.score - a.score);
  const blamed = innermost && (RAISES.test(textAt(innermost)) ? headerOf(innermost) : innermost);
  const others = ranked.filter(({ file, index }) => file !== blamed?.file || index !== blamed.index);
  return [...(blamed ? [blamed] : []), ...others].filter(canBeCorrected).slice(0, MAX_LINES);
}

function canBeCorrected(line: SourceLine): boolean {
  const text = textAt(line);
  return text.length <= MAX_LINE_CHARS && !RAISES.test(text) && !HOLDS_NOTHING.test(text);
}

/** The line that opens the block which holds this one. */
function headerOf(line: SourceLine): SourceLine {
  const depth = indentOf(textAt(line)).length;
  const above = line.file.lines.slice(0, line.index);
  return { ...line, index: above.findLastIndex((text) => text.trim() && indentOf(text).length < depth) };
}
