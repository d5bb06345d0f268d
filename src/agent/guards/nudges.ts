const ANNOUNCES =
  /^(?:(?:ok(?:ay)?|now|next|first|then|so),? )*(?:I['’]ll|I will|I['’]m going to|I am going to|I need to|let me|let['’]s|we need to|we['’]ll|we will) (?!know|be |wait|stop|leave|not |keep|remember)/i;
const CONDITIONAL = /\b(?:if|once|when|until|after) you\b/i;
const CLAIMS =
  /\bI(?: have|['’]ve)? (?:now |just |also |successfully )?(?:created|updated|changed|fixed|added|written|wrote|edited|renamed|removed|deleted|modified|replaced)\b|\b(?:has|have) been (?:successfully )?(?:created|updated|changed|fixed|added|written|renamed|removed|modified|replaced)\b/i;
const SHOWS_CODE = /```|:\n+.*[{}(=]/;
const ASKS_FOR_CHANGE =
  /(?:^|[.:;,!\n] *|\b(?:please|and|then|you) )(?:create|write|add|fix|change|rename|update|implement|edit|make|remove|delete|replace|refactor|set)\b/i;
/** Asked to write a regex, a model is right to answer with a block of code. Asked to change a file, it is not. */
const ABOUT_PROJECT = /\w\.[a-z]{1,4}\b|\b(?:file|fix|refactor|rename|implement)\b/i;
const ASKS_TO_HOLD =
  /\b(?:wait (?:for|until)|hold off|(?:do not|don['’]t) (?:do|change|edit|start|run|touch|write) any|not yet|(?:only|just) (?:plan|explain|tell|show)|a plan)\b/i;

interface Facts {
  task: string;
  answer: string;
  /** Whether the request has changed a file, or was not allowed to. */
  acted: boolean;
}

const NUDGES = [
  {
    times: 2,
    note: 'You said what you would do, but called no tool. Do it now.',
    applies: ({ answer }: Facts) => announces(answer),
  },
  {
    times: 1,
    note: 'No file has changed: you called no tool that writes. If the task needs a change, make it now with a tool.',
    applies: ({ task, answer, acted }: Facts) =>
      !acted && (CLAIMS.test(answer) ? ASKS_FOR_CHANGE.test(task) : SHOWS_CODE.test(answer) && asksForChange(task)),
  },
];

/** Whether a task plainly asks for a change to the project, and asks for it now. */
export function asksForChange(task: string): boolean {
  return ASKS_FOR_CHANGE.test(task) && ABOUT_PROJECT.test(task) && !ASKS_TO_HOLD.test(task);
}

/** Sends back an answer that stops short of the work, a bounded number of times in a request. */
export class Nudges {
  readonly #given = new Map<string, number>();

  noteFor(facts: Facts): string | undefined {
    if (ASKS_TO_HOLD.test(facts.task) || facts.answer.trimEnd().endsWith('?')) return undefined;
    const nudge = NUDGES.find(({ note, times, applies }) => (this.#given.get(note) ?? 0) < times && applies(facts));
    if (nudge) this.#given.set(nudge.note, (this.#given.get(nudge.note) ?? 0) + 1);
    return nudge?.note;
  }
}

function announces(answer: string): boolean {
  const lastSentence =
    answer
      .slice(-500)
      .trim()
      .split(/(?<=[.!?])\s+|\n+/)
      .at(-1) ?? '';
  return ANNOUNCES.test(lastSentence) && !CONDITIONAL.test(lastSentence);
}
