import { escapeControlTokens } from '../../core/control-tokens.js';
import type { Message } from '../../core/conversation.js';
import type { Attachment } from '../../core/entry.js';
import { type ChatRequest, ModelError, type Usage } from '../../core/model.js';
import type { Conversation } from '../conversation.js';
import { Waiting } from './waiting.js';

const SYSTEM =
  'You edit files. Reply with the whole updated file in one code block, and nothing else. Change only what is asked.';
const EXAMPLE_FILE = { name: 'run.sh', text: 'start() {\n  echo up\n}' };
/** Without an example, a tiny model adds usage notes. Without one that adds code, it answers with the new code alone. */
const EXAMPLE: Message[] = [
  { role: 'user', content: turn(EXAMPLE_FILE, 'Add a function stop that prints down.') },
  { role: 'assistant', content: fenced(`${EXAMPLE_FILE.text}\n\nstop() {\n  echo down\n}`) },
];
const FIRST_BLOCK = /^```.*\n([\s\S]*?)^```/m;
/** What a file may grow by. Its own length counts a token for every two characters. */
const SPARE_TOKENS = 400;

export interface FileJob {
  file: Attachment;
  task: string;
  /** What was wrong with the last try. */
  complaint?: string;
}

/**
 * Asks for a file's new text in a conversation of its own, which has no tools. That takes the place of the session's in
 * the server's cache. Gives no content where the reply is not the whole file.
 */
export async function askForWholeFile(
  conversation: Conversation,
  job: FileJob,
  signal: AbortSignal,
): Promise<{ content?: string; usage?: Usage }> {
  const { parts, pace } = conversation;
  const model = parts.model();
  const request = requestFor(job);
  const waiting = new Waiting(parts.emit, model, { kind: 'reading', tokens: conversation.tokens(request) });
  let reply = '';
  try {
    for await (const chunk of model.chat(request, signal)) {
      if (chunk.type === 'text') reply += chunk.text;
      if (chunk.type === 'end') return { content: wholeFileIn(reply, job.file.text), usage: chunk.usage };
      waiting.heard('writing-call');
    }
  } catch (error) {
    // The session's next request will meet the same fault, and knows what to do about it.
    if (signal.aborted || !(error instanceof ModelError)) throw error;
  } finally {
    waiting.end();
    pace.rewritten(0);
  }
  return {};
}

function requestFor({ file, task, complaint }: FileJob): ChatRequest {
  const content = escapeControlTokens(turn(file, [complaint, task].filter(Boolean).join('\n\n')));
  const maxTokens = Math.ceil(file.text.length / 2) + SPARE_TOKENS;
  return { system: SYSTEM, messages: [...EXAMPLE, { role: 'user', content }], tools: [], think: false, maxTokens };
}

function turn({ name, text }: Attachment, task: string): string {
  return `${name}:\n${fenced(text)}\n\n${task}`;
}

function fenced(text: string): string {
  return `\`\`\`\n${text}\n\`\`\``;
}

/** A block that keeps less than half of the old lines is a snippet, which would erase the rest. */
function wholeFileIn(reply: string, old: string): string | undefined {
  const block = FIRST_BLOCK.exec(reply)?.[1];
  if (!block?.trim()) return undefined;
  const [before, after] = [wordyLines(old), new Set(wordyLines(block))];
  const kept = before.filter((line) => after.has(line)).length;
  return kept >= Math.floor(before.length / 2) ? block : undefined;
}

function wordyLines(text: string): string[] {
  return text.split('\n').flatMap((line) => (/\w/.test(line) ? [line.trim()] : []));
}
