import type { ReplyChunk } from '../../core/model.js';

/** Each family's opening tag, and its closing one. */
const TAGS = new Map<string, string>([
  ...['think', 'thinking', 'thought', 'reasoning', 'seed:think', 'mm:think'].map(
    (name) => [`<${name}>`, `</${name}>`] as const,
  ),
  ['<|channel>thought', '<channel|>'],
  ['[THINK]', '[/THINK]'],
  ['◁think▷', '◁/think▷'],
  ['<|START_THINKING|>', '<|END_THINKING|>'],
  ['<|channel|>analysis<|message|>', '<|end|><|start|>assistant<|channel|>final<|message|>'],
]);
const OPENERS = [...TAGS.keys()];
const MAX_LEADING_SPACE = 100;

/**
 * Moves leading reasoning from the text to its own chunks, for servers that leave it inline. Where the template has
 * opened it, only the closing tag shows that the text so far was reasoning.
 */
export async function* splitThinkTags(chunks: AsyncIterable<ReplyChunk>): AsyncGenerator<ReplyChunk> {
  let place: 'start' | 'thinking' | 'text' = 'start';
  let closers = [...TAGS.values()];
  let [held, passed] = ['', ''];
  function* release(length: number): Generator<ReplyChunk> {
    const text = held.slice(0, length);
    [held, passed] = [held.slice(length), passed + text];
    if (text) yield { type: place === 'thinking' ? 'thinking' : 'text', text };
  }

  for await (const chunk of chunks) {
    if (chunk.type !== 'text') {
      if (chunk.type === 'thinking' && place !== 'thinking') closers = [];
      if (chunk.type === 'end') yield* release(held.length);
      yield chunk;
      continue;
    }
    held += chunk.text;
    if (place === 'start') {
      const start = held.trimStart();
      const opener = OPENERS.find((tag) => start.startsWith(tag));
      if (opener) [place, held, closers] = ['thinking', start.slice(opener.length), [TAGS.get(opener) ?? '']];
      else if (held.length < MAX_LEADING_SPACE && OPENERS.some((tag) => tag.startsWith(start))) continue;
      else place = 'text';
    }
    const closer = closers.find((tag) => held.includes(tag));
    if (closer) {
      const at = held.indexOf(closer);
      if (place === 'text' && !isQuoted(passed + held.slice(0, at), closer)) {
        place = 'thinking';
        yield { type: 'was-thinking' };
      }
      if (place === 'thinking') {
        yield* release(at);
        held = held.slice(closer.length);
      }
      [place, closers] = ['text', []];
    }
    yield* release(held.length - Math.max(0, ...closers.map((tag) => overlap(held, tag))));
  }
}

/** How much of a tag's start stands at the end of a text. */
function overlap(text: string, tag: string): number {
  let length = Math.min(text.length, tag.length - 1);
  while (!text.endsWith(tag.slice(0, length))) length--;
  return length;
}

/** Whether a closing tag after this text is only spoken of, or is part of code or of a call. */
function isQuoted(before: string, closer: string): boolean {
  const isOdd = (text: string, mark: string) => text.split(mark).length % 2 === 0;
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const isInCall = /^\s*\{\s*"/.test(before) || before.lastIndexOf('<param') > before.lastIndexOf('</param');
  const isOpened = OPENERS.some((tag) => TAGS.get(tag) === closer && before.includes(tag));
  return isOpened || isInCall || /\w $/.test(line) || isOdd(before, '```') || isOdd(line, '`') || isOdd(line, '"');
}
