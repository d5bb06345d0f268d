// The sentence before a call often says whether the call is meant. These are English only: in other languages,
// position and Markdown decide alone.

const LEAD_IN_LENGTH = 200;
const ILLUSTRATES = [
  /^\W*for (example|instance)\b/i,
  /\b(examples?( call| usage| output)?|for instance|e\.g\.|looks? like( this| so)?|(syntax|format|sample)( is)?)\W*$/i,
  /\b(here is|here's|this is) (an example|how|what)\b/i,
  /\b(would|could|might|you can) (also |then |just )?(send|call|run|use|write|emit|try|do|look like|be\W*$)/i,
  /\b(do not|don't|never|won't|will not) (run|call|send|execute)( this| it| that| the following)?\W*$/i,
];
const INTENDS =
  /\b(let me|let's|I('ll| will| need| am|'m| should)|we('ll| will| need)|now|next|first|then)\b|^\W*\w+ing\b/i;

/** The last sentence of some prose. */
export function leadIn(prose: string): string {
  const tail = prose.trimEnd().slice(-LEAD_IN_LENGTH);
  return tail.split(/\n|(?<=[.!?])\s+(?=[A-Z])/).at(-1) ?? '';
}

/** Whether a sentence presents what follows as an example or an idea. */
export function illustrates(sentence: string): boolean {
  return ILLUSTRATES.some((pattern) => pattern.test(sentence));
}

/** Whether a sentence points at what follows without saying that the model is about to do it. */
export function onlyPresents(sentence: string): boolean {
  return sentence.endsWith(':') && !INTENDS.test(sentence);
}
