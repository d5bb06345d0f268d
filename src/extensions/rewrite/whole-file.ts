import { escapeControlTokens } from '../../core/control-tokens.js';
import type { Message } from '../../core/conversation.js';
import type { Attachment } from '../../core/entry.js';
import { UserError } from '../../core/errors.js';
import type { Run } from '../../core/extension.js';
import { MalformedReply } from '../../core/reply.js';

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

/** Asks for a file's new text in a conversation of its own, with no tools. Gives nothing unless the reply is the whole file. */
export async function askForWholeFile(run: Run, file: Attachment): Promise<string | undefined> {
  const messages: Message[] = [
    ...EXAMPLE,
    { role: 'user', content: escapeControlTokens(turn(file, run.request.text)) },
  ];
  const maxTokens = Math.ceil(file.text.length / 2) + SPARE_TOKENS;
  try {
    const { text } = await run.ask({ system: SYSTEM, messages, tools: [], think: false, maxTokens });
    return wholeFileIn(text, file.text);
  } catch (error) {
    // The session's next request will meet the same fault, and knows what to do about it.
    if (error instanceof UserError || error instanceof MalformedReply) return undefined;
    throw error;
  }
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
