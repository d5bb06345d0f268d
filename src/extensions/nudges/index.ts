import type { Extension, Note, Run } from '../../core/extension.js';
import { MalformedReply } from '../../core/reply.js';
import type { ExtensionContext } from '../../session/context.js';

const ANNOUNCES =
  /^(?:(?:ok(?:ay)?|now|next|first|then|so),? )*(?:I['’]ll|I will|I['’]m going to|I am going to|I need to|let me|let['’]s|we need to|we['’]ll|we will) (?!know|be |wait|stop|leave|not |keep|remember|hold)/i;
const CONDITIONAL = /\b(?:if|once|when|until|after|unless|approv\w+|confirm\w*|go-ahead|plan)\b/i;
const CLAIMS =
  /\bI(?: have|['’]ve)? (?:now |just |also |successfully )?(?:created|updated|changed|fixed|added|written|wrote|edited|renamed|removed|deleted|modified|replaced)\b/i;
/** A call that the model only wrote about, outside a code block or span. */
const TELLS_OF_WRITE = /^[^`]*\{"name": ?"(?:edit|write)_file", ?"arguments":/;
/** Anything longer, or a list of steps, is a plan or an explanation, whatever its last sentence. */
const MAX_ANNOUNCEMENT_CHARS = 300;
const LIST_ITEM = /^\s*(?:[-*]|\d+[.)]) /m;

/** Each leaves the choice to the model, which alone knows what the user has asked for. */
const NUDGES = [
  {
    times: 2,
    text: 'You said what you would do next, and called no tool. If the user wants that done now, do it. If not, stop here.',
    applies: announces,
  },
  {
    times: 1,
    text: 'No file has changed: a call among sentences is not run. To make one, send it alone, with nothing after it. If you meant none, stop here.',
    applies: (answer: string, run: Run) => !hasActed(run) && TELLS_OF_WRITE.test(answer),
  },
  {
    times: 1,
    text: 'No file has changed. If the user asked for a change, make it with a tool. If not, stop here.',
    applies: (answer: string, run: Run) =>
      !hasActed(run) &&
      (CLAIMS.test(answer) || writesOutFile(answer, run) || (answer.includes('```') && triedToWrite(run))),
  },
];

/** Sends back an empty reply, and an answer that is at odds with what the model has done. The task's wording plays no part. */
export function nudges({ permissions }: ExtensionContext): Extension {
  return {
    onRequest(run) {
      const given: string[] = [];
      return {
        onReply(reply) {
          const isEmpty = !reply.cutOff && reply.calls.length === 0 && /^[\s.]*$/.test(reply.text);
          if (isEmpty) throw new MalformedReply('empty', { thinking: reply.thinking || undefined });
          return reply;
        },
        onAnswer(answer): Note | undefined {
          const isRefused = run.calls.at(-1)?.result.outcome === 'refused';
          if (isRefused || permissions.mode === 'plan' || answer.trimEnd().endsWith('?')) return undefined;
          const due = NUDGES.filter(({ text, times }) => given.filter((other) => other === text).length < times);
          const text = due.find(({ applies }) => applies(answer, run))?.text;
          if (!text) return undefined;
          given.push(text);
          run.repaired('nudges');
          return { text, problem: 'it stopped short of the work', unfinished: true };
        },
      };
    },
  };
}

function announces(answer: string): boolean {
  if (answer.length > MAX_ANNOUNCEMENT_CHARS || LIST_ITEM.test(answer) || CONDITIONAL.test(answer)) return false;
  const sentences = answer.trim().split(/(?<=[.!?])\s+|\n+/);
  return ANNOUNCES.test(sentences.at(-1) ?? '');
}

/** Whether a claim to have done something can be true. A commit changes no file, and an earlier request may be meant. */
function hasActed({ calls, conversation }: Run): boolean {
  const didWork = calls.some(
    ({ effect, result }) => effect && effect.kind !== 'read' && result.outcome !== 'failed' && !result.tests,
  );
  return didWork || conversation.entries.some((entry) => entry.type === 'result' && entry.changed);
}

function triedToWrite({ calls }: Run): boolean {
  return calls.some(
    ({ call, result }) => ['edit_file', 'write_file'].includes(call.name) && result.outcome === 'failed',
  );
}

/** It gives a file under the heading that the file was sent with, as if that would save it. */
function writesOutFile(answer: string, { request }: Run): boolean {
  const lines = answer.split('\n');
  return request.attachments?.some(({ name }) => lines.includes(`--- ${name} ---`)) ?? false;
}
