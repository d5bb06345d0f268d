import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { newComposer, withDraft } from '../../../src/repl/state/composer.js';
import { newTranscript } from '../../../src/repl/state/transcript.js';
import { drawLive } from '../../../src/repl/view/live.js';
import { drawMarkdown } from '../../../src/repl/view/markdown.js';

const status = { model: 'qwen3.5:9b', window: 32768, usedTokens: 8192, mode: 'ask', folder: '~/code/shop' };
const idle = {
  transcript: newTranscript(false),
  composer: newComposer([]),
  status,
  queued: [],
  now: 3000,
  drawMarkdown,
};
const draw = (change, width = 100, height = 20) => drawLive({ ...idle, ...change }, { width, height }).lines;

test.each([
  [{ kind: 'starting-server' }, 'Starting the server · 3s'],
  [{ kind: 'loading-model' }, 'Loading the model · 3s'],
  [{ kind: 'reading', tokens: 4200, expectedMs: 14_000 }, 'Reading 4,200 tokens · 3s of about 14s'],
  [{ kind: 'reading', tokens: 4200, expectedMs: 2000 }, 'Reading 4,200 tokens · 3s'],
  [{ kind: 'thinking' }, 'Thinking · 3s'],
  [{ kind: 'writing-call' }, 'Writing a tool call · 3s'],
  [{ kind: 'compacting' }, 'Compacting the conversation · 3s'],
  [{ kind: 'retrying', reason: 'busy', attempt: 2, waitMs: 4000 }, 'Retry 2 after 4.0s: busy · 3s'],
])('%j is told', (activity, text) => {
  expect(draw({ transcript: { ...idle.transcript, activity } })[1].slice(2)).toBe(text);
});

test('the sandbox and a remote host are told even at 40 columns', () => {
  const text = draw({ status: { ...status, sandbox: 'bubblewrap', remoteHost: 'api.example.test' } }, 40).join('\n');
  for (const part of ['25% of 32k', 'sandbox: bubblewrap', 'code is sent to api.example.test'])
    expect(text).toContain(part);
});

test('everything at once still fits a small window', () => {
  const long = 'a long line of 日本語 that goes on '.repeat(5);
  const lines = draw(
    {
      busy: true,
      queued: [long, long],
      composer: withDraft(idle.composer, long.repeat(5)),
      transcript: {
        ...idle.transcript,
        answer: { text: long },
        activity: { kind: 'running', tool: 'bash', subject: long },
      },
    },
    40,
    12,
  );
  expect(lines.length).toBeLessThanOrEqual(12);
  expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(40);
});
