import type { ReplyChunk } from '../../core/model.js';

const OPEN = '<think>';
const CLOSE = '</think>';

/** Moves a leading `<think>…</think>` from the text to the reasoning, for servers that leave it inline. */
export async function* splitThinkTags(chunks: AsyncIterable<ReplyChunk>): AsyncGenerator<ReplyChunk> {
  let place: 'start' | 'thinking' | 'text' = 'start';
  let held = '';
  for await (const chunk of chunks) {
    if (chunk.type === 'end' && held) yield { type: place === 'thinking' ? 'thinking' : 'text', text: held };
    if (chunk.type !== 'text' || place === 'text') {
      yield chunk;
      continue;
    }
    held += chunk.text;
    if (place === 'start') {
      const start = held.trimStart();
      if (start.startsWith(OPEN)) [place, held] = ['thinking', start.slice(OPEN.length)];
      else if (!OPEN.startsWith(start) || held.length > 100) place = 'text';
    }
    if (place === 'thinking') {
      const close = held.indexOf(CLOSE);
      const sure = close >= 0 ? close : Math.max(0, held.length - CLOSE.length + 1);
      if (sure) yield { type: 'thinking', text: held.slice(0, sure) };
      held = held.slice(close >= 0 ? close + CLOSE.length : sure);
      if (close >= 0) place = 'text';
    }
    if (place === 'text' && held) {
      yield { type: 'text', text: held };
      held = '';
    }
  }
}
