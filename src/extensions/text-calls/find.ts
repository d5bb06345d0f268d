import type { ToolSchema } from '../../core/conversation.js';
import type { RawCall } from '../../core/model.js';
import { illustrates, leadIn, onlyPresents } from './lead-in.js';
import { type Markup, type Piece, Splitter } from './splitter.js';

interface ReplyText {
  text: string;
  thinking: string;
}

/** Markup with only white space between its parts, and the prose on either side. */
interface CallRun {
  before: string;
  parts: Piece[];
  after: string;
  isLast: boolean;
}

/** The calls that a reply wrote as text or left at the end of its reasoning, and the prose that remains. */
export function findTextCalls(
  reply: ReplyText,
  tools: readonly ToolSchema[],
): (ReplyText & { calls: RawCall[] }) | undefined {
  const field = reply.text.trim() ? 'text' : 'thinking';
  const pieces = new Splitter(tools).split(reply[field]);
  const runs = runsOf(pieces);
  // Reasoning is full of drafts: only what ends it was meant.
  const meant = field === 'text' ? meantRuns(runs) : runs.filter((run) => run.isLast && !isIllustration(run));
  const markup = meant.flatMap(markupOf);
  // What follows a broken call may be its own content.
  const broken = markup.find(({ calls }) => calls === 'broken');
  const whole = broken ? markup.slice(0, markup.indexOf(broken)) : markup;
  const calls = withoutRepeats(whole.flatMap(({ calls }) => (calls === 'broken' ? [] : calls)));
  if (!calls.length || (field === 'text' && isPartOfPlan(runs))) return undefined;
  const taken = new Set(meant.flatMap(({ parts }) => parts));
  const kept = pieces.slice(0, broken && pieces.indexOf(broken)).filter((piece) => !taken.has(piece));
  const prose = kept.map(({ text }) => text).join('');
  return { text: reply.text, thinking: reply.thinking, [field]: prose.trimEnd(), calls };
}

/** Whether text set out to make a call that cannot be run as it stands. */
export function hasBrokenCall(text: string, tools: readonly ToolSchema[]): boolean {
  const runs = runsOf(new Splitter(tools).split(text));
  return isPartOfPlan(runs) || meantRuns(runs).some(isBroken);
}

function runsOf(pieces: Piece[]): CallRun[] {
  const runs: CallRun[] = [];
  let before = '';
  let open: CallRun | undefined;
  for (const piece of pieces) {
    if (piece.kind === 'prose' && (!open || piece.text.trim())) {
      if (open) Object.assign(open, { after: piece.text, isLast: false });
      [open, before] = [undefined, piece.text];
    } else if (open) {
      open.parts.push(piece);
    } else {
      open = { before, parts: [piece], after: '', isLast: true };
      runs.push(open);
    }
  }
  return runs;
}

/** A model that makes a call stops there. With prose after it, a call needs its own tokens and its own lines. */
function meantRuns(runs: CallRun[]): CallRun[] {
  return runs.filter((run) => {
    if (isIllustration(run)) return false;
    if (run.isLast || isBroken(run)) return true;
    const last = run.parts.at(-1)?.text ?? '';
    const endsLine = /^[^\S\n]*\n/.test(last.slice(last.trimEnd().length) + run.after);
    const standsAlone = !run.before.trim() || (endsLine && !onlyPresents(leadIn(run.before)));
    return standsAlone && markupOf(run).some(({ marked }) => marked);
  });
}

/** Bare calls between paragraphs, the last at the very end: to run that one alone would skip the steps before it. */
function isPartOfPlan(runs: CallRun[]): boolean {
  const isBare = (run: CallRun) =>
    !isIllustration(run) &&
    markupOf(run).every(({ marked }) => !marked) &&
    markupOf(run).some(({ calls }) => calls.length);
  const bare = runs.filter(isBare);
  return bare.length > 1 && bare.some(({ isLast }) => isLast);
}

function isIllustration({ before }: CallRun): boolean {
  return illustrates(leadIn(before));
}

function isBroken(run: CallRun): boolean {
  return markupOf(run).some(({ calls }) => calls === 'broken');
}

function markupOf(run: CallRun): Markup[] {
  return run.parts.filter((part) => part.kind === 'markup');
}

/** Small models stutter: the same call twice in a row is one call. */
function withoutRepeats(calls: RawCall[]): RawCall[] {
  const keys = calls.map((call) => JSON.stringify(call));
  return calls.filter((_, index) => keys[index] !== keys[index - 1]);
}
