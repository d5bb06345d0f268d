import type { Message } from '../../core/conversation.js';
import { indentOf, oneLine } from '../../core/text.js';
import { Source } from '../../tools/edit/source.js';
import { linesOf } from '../../tools/lines.js';
import type { Failure } from './failure.js';
import type { Asking, Form, Proposal } from './proposal.js';
import { documented, functionsAround, type SourceLine, splitComment, textAt } from './source-file.js';

/** Each try goes over the lines of the last again, and gets this many replies more. */
const REPLIES_PER_TRY = 24;
/** For a line that a trace or the model has pointed at, and for any other. */
const REPLIES_PER_LINE = { likely: 4, other: 2 };
/** How many lines are shown above and below. Each try has another view, since the same one brings the same replies. */
const VIEWS = [
  [10, 6],
  [3, 3],
  [16, 10],
] as const;
const MAX_WHOLE_LINES = 35;
const MAX_ERROR_CHARS = 240;
const SPARE_TOKENS = 20;
const SYSTEM =
  'You fix bugs in code. You are shown a line that is wrong. Reply with only the corrected line, which must behave differently.';
const FEW_TESTS = '\n\nThe tests pass with it. They are few, so check that it is what the code should do.';
const ERROR = /^E?\s*[\w.]*(?:Error|Exception)\b(?![(,])/;
const FRAME = /^\s*File "|\.\w+:\d+/;
/** The first line that is neither blank nor a fence, without quotes of Markdown's. */
const FIRST_LINE = /^(?:\s*```.*\n)?\s*(?!\s|```)(?:`(.+)`|(.+))$/m;

const question = (path: string, code: string, error: string, line: string): Message => ({
  role: 'user',
  content: `${path}:\n\`\`\`\n${code}\n\`\`\`\nThe failure: ${error}\nThe wrong line: ${line}`,
});

/** Told to give only a line, a small model explains all the same. Shown two such replies, it gives one. */
const EXAMPLES: Message[] = [
  question(
    'cart.py',
    'def size(items):\n    count = 0\n    for i in range(1, len(items)):\n        count += items[i].amount\n    return count',
    'AssertionError: 3 != 4',
    'for i in range(1, len(items)):',
  ),
  { role: 'assistant', content: 'for i in range(len(items)):' },
  question(
    'users.py',
    'def role(name):\n    if name in ROLES:\n        return DEFAULT\n    return ROLES[name]',
    "KeyError: 'guest'",
    'if name in ROLES:',
  ),
  { role: 'assistant', content: 'if name not in ROLES:' },
];

/** Takes each suspect line for wrong in turn, and asks for it corrected. That is a dozen tokens, where a function is hundreds. */
export function lineForm(asking: Asking, failure: Failure): Form {
  const error = gistOf(failure.evidence.text);
  const turns = turnsOf(failure, asking);
  const doubt = failure.areSingledOut ? '' : FEW_TESTS;
  let made = 0;
  return {
    label: 'line by line',
    async *propose() {
      const view = VIEWS[made++ % VIEWS.length] ?? VIEWS[0];
      for (const line of turns.slice(0, made * REPLIES_PER_TRY)) {
        const { code } = splitComment(textAt(line), line.file);
        const messages = [...EXAMPLES, question(line.file.place.path, around(line, view), error, code)];
        const request = { system: SYSTEM, messages, maxTokens: SPARE_TOKENS + Math.ceil(code.length / 2) };
        const text = await asking.ask(request, (text) => FIRST_LINE.test(text.slice(0, text.lastIndexOf('\n') + 1)));
        if (text === undefined) return;
        const proposal = proposalIn(text, line);
        if (proposal && asking.isNew(proposal)) yield { ...proposal, answer: proposal.answer + doubt };
      }
    },
  };
}

/** A line for each reply. In a few short functions, a wrong fix is mostly in the right place. */
function turnsOf({ lines, areSingledOut }: Failure, { own }: Asking): SourceLine[] {
  const kept = new Map([...own].map(([realPath, bytes]) => [realPath, new Set(linesOf(bytes))]));
  const wasChanged = (line: SourceLine) => kept.get(line.file.place.realPath)?.has(textAt(line)) === false;
  const likely = areSingledOut ? lines : lines.filter(wasChanged);
  const others = lines.filter((line) => !likely.includes(line));
  const each = (some: SourceLine[], times: number) => some.flatMap((line) => Array<SourceLine>(times).fill(line));
  return [...each(likely, REPLIES_PER_LINE.likely), ...each(others, REPLIES_PER_LINE.other)];
}

/** The error and the statement that met it, without the test's name and the stack. */
function gistOf(digest: string): string {
  const lines = digest.split('\n').filter((text, index) => index > 0 && !FRAME.test(text));
  const start = Math.max(0, lines.findIndex((text) => ERROR.test(text)) - 1);
  return oneLine(lines.slice(start).join(' '), MAX_ERROR_CHARS);
}

function around(line: SourceLine, view: (typeof VIEWS)[number]): string {
  const { file, index } = line;
  const [above, below] = view;
  // All the lines of a short function get the same text, which the server then reads only once.
  const [whole] = view === VIEWS[0] ? functionsAround(line).map((one) => documented(one).split('\n')) : [];
  const near = file.lines.slice(Math.max(0, index - above), index + below + 1);
  const lines = whole && whole.length <= MAX_WHOLE_LINES ? whole : near;
  const margin = Math.min(...lines.flatMap((text) => (text.trim() ? [indentOf(text).length] : [])));
  return lines.map((text) => text.slice(margin, margin + 200).toWellFormed()).join('\n');
}

/** The line keeps its own indentation and comment. */
function proposalIn(reply: string, line: SourceLine): Proposal | undefined {
  const { file, index } = line;
  const [, quoted, plain = quoted ?? ''] = FIRST_LINE.exec(reply) ?? [];
  const [old, { code }] = [splitComment(textAt(line), file), splitComment(plain, file)];
  const essence = (text: string) => text.replace(/\s/g, '').replaceAll("'", '"');
  if (!code || essence(code) === essence(old.code)) return undefined;
  const lines = new TextDecoder().decode(file.bytes).split(/\r?\n/);
  const text = lines.with(index, indentOf(textAt(line)) + code + old.comment).join('\n');
  const answer = `Line ${index + 1} of ${file.place.path} was wrong:\n\n\`\`\`diff\n- ${old.code}\n+ ${code}\n\`\`\``;
  return { file, after: new Source(file.bytes).rewritten(text), answer };
}
