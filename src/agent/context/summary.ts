import type { Entry } from '../../core/entry.js';
import { ModelError } from '../../core/model.js';
import { MalformedReply } from '../../core/reply.js';
import { oneLine } from '../../core/text.js';
import type { Conversation } from '../conversation.js';
import { cutOf, withReminder } from '../history.js';
import { streamReply } from '../stream/reply.js';
import { limitsFor } from './limits.js';

const HEADING = '[Notes on the work so far. Earlier requests are done: do not redo them.]';
const FEWEST_USEFUL_TOKENS = 100;
const MARGIN_TOKENS = 64;
const RECORDED_CALLS = 8;

interface SummaryOptions {
  /** The entries before this index are what the model is asked about. */
  upTo: number;
  maxBytes: number;
  focus?: string;
  signal: AbortSignal;
}

/** What takes the place of older entries: the model's summary, or if that fails, lcode's own record. */
export async function summarise(conversation: Conversation, options: SummaryOptions): Promise<string> {
  const entries = conversation.entries.slice(0, options.upTo);
  const changed = new Set(entries.flatMap((entry) => (entry.type === 'result' && entry.changed) || []));
  const files = changed.size ? `Files changed: ${oneLine([...changed].join(', '), options.maxBytes / 5)}` : '';
  const body = (await askForSummary(conversation, entries, options)) || recordOf(conversation.entries, options.upTo);
  return clip([HEADING, files, body].filter(Boolean).join('\n'), options.maxBytes);
}

/** Appends the question to the conversation as the server has it cached, so that only the question is read. */
async function askForSummary(conversation: Conversation, entries: Entry[], options: SummaryOptions): Promise<string> {
  const { window } = conversation.options.model();
  const words = Math.round(limitsFor(window).summary / 2);
  const text = [
    `Pause the work and call no tool. Write a summary of this conversation in at most ${words} words, for your own use:`,
    'the goals, what you found (with names, paths and lines, since the text of files will be gone), the files you changed, and the next steps.',
    options.focus ? `Focus on: ${options.focus}` : '',
  ].join(' ');
  const cached = conversation.chatRequest(entries, cutOf(conversation.entries));
  const request = { ...cached, messages: withReminder(cached.messages, text.trim()) };
  const free = window - conversation.tokens(request) - MARGIN_TOKENS;
  if (free < FEWEST_USEFUL_TOKENS) return '';
  const maxTokens = Math.min(free, limitsFor(window).summary * (request.think ? 3 : 1));
  try {
    const reply = await streamReply(conversation, { ...request, maxTokens }, () => {}, options.signal);
    return reply.calls.length ? '' : reply.text.trim();
  } catch (error) {
    if (error instanceof ModelError || error instanceof MalformedReply) return '';
    throw error;
  }
}

/** The latest calls first, since it is the end that gets clipped. */
function recordOf(entries: readonly Entry[], upTo: number): string {
  const { summary } = cutOf(entries);
  const since = entries.slice(summary?.before, upTo);
  const calls = since.filter((entry) => entry.type === 'result').slice(-RECORDED_CALLS);
  return [
    ...calls.map(
      ({ name, subject, summary: outcome }) => `Ran ${name} ${oneLine(subject, 60)}: ${oneLine(outcome, 40)}`,
    ),
    ...since.flatMap((entry) => (entry.type === 'request' ? [`Asked: ${oneLine(entry.text)}`] : [])).reverse(),
    summary?.text.replace(HEADING, 'Before that:') ?? '',
  ].join('\n');
}

function clip(text: string, maxBytes: number): string {
  return Buffer.from(text)
    .subarray(0, maxBytes)
    .toString()
    .replace(/\uFFFD$/, '');
}
