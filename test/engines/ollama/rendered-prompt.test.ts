// The server's cache holds what its template renders, so these put a session's requests through the real renderers.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { done, read, say } from '../../support/agent.js';
import { OLLAMA, realOllama } from '../../support/real-ollama.js';
import { openSession } from '../../support/session.js';

const words = (count, seed) => Array.from({ length: count }, (_, n) => `w${(n * 7919 + seed) % 1009}`).join(' ');
const files = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`f${n}.txt`, `${words(150, n)}\n`]));
const reading = (n) => ({ thinking: words(100, n), text: words(200, n), ...read(`f${n}.txt`) });
const isSummary = ({ messages }) => messages.at(-1).content.includes('Write a summary');

function keptShare(before, after) {
  const differs = [...before].findIndex((character, index) => character !== after[index]);
  return differs < 0 ? 1 : differs / before.length;
}

describe.skipIf(!OLLAMA)('a note, a runaway and a summary extend the rendered prompt', { timeout: 120_000 }, () => {
  let server;
  beforeAll(async () => {
    server = await realOllama();
  }, 120_000);
  afterAll(() => server?.stop());

  test.each([
    ['qwen3.5', 'qwen35moe'],
    ['qwen3.5', 'qwen3_5'],
    ['gemma4', 'gemma4'],
    ['nemotron-3-nano', 'nemotron_h_moe'],
  ])('%s, on %s', async (renderer, architecture) => {
    const script = [
      ...[0, 1, 2].map(reading),
      { thinking: words(50, 7), text: 'Now I will read the next file.' },
      reading(3),
      { thinking: words(700, 8) },
      ...Array.from({ length: 26 }, (_, n) => reading(n + 4)),
    ];
    const { session, requests } = await openSession({
      files,
      replies: [(request) => (isSummary(request) ? say('Notes.') : (script.shift() ?? done))],
      shown: { model_info: { 'general.architecture': architecture } },
      settings: { context: '12k', think: 'low', without: ['auto-test'] },
    });
    await session.send(`Read all the files. ${words(600, 9)}`);
    const notes = session.entries.flatMap(({ type, text }) => (type === 'note' ? text : [])).join();
    expect(notes).toMatch(/called no tool.*reasoned enough/);

    await server.create('tiny', { renderer, parser: renderer });
    const prompts = [];
    for (const request of requests.slice(0, requests.findIndex(isSummary) + 1)) {
      const body = { ...request, model: 'tiny', stream: false, options: {}, _debug_render_only: true };
      prompts.push((await server.post('/api/chat', body))._debug_info.rendered_template);
    }
    expect(prompts.at(-1)).toMatch(/called no tool.*reasoned enough.*Write a summary/s);
    const kept = prompts.slice(1).map((prompt, index) => keptShare(prompts[index], prompt));
    expect(Math.min(...kept)).toBeGreaterThan(0.99);
  });
});
