import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Pace } from '../../../src/agent/stream/pace.js';
import { Waiting } from '../../../src/agent/stream/waiting.js';
import { harness, say } from '../../support/agent.js';

describe.each([1, 1000])('in pieces of %i', (pieceLength) => {
  test.each([
    ['<think>Musing.</think>\n\nFour.', 'Musing.', 'Four.'],
    ['\n<think>a < b</think>Four.', 'a < b', 'Four.'],
    ['Use <think> tags.', undefined, 'Use <think> tags.'],
    ['Musing.\n</think>\n\nFour.', 'Musing.\n', 'Four.'],
    ['Musing.</think>Four.', 'Musing.', 'Four.'],
    ['<|channel>thought\nMusing.<channel|>Four.', '\nMusing.', 'Four.'],
    ['[THINK]Musing.[/THINK]Four.', 'Musing.', 'Four.'],
    [
      '<|channel|>analysis<|message|>Musing.<|end|><|start|>assistant<|channel|>final<|message|>Four.',
      'Musing.',
      'Four.',
    ],
    ['Strip the </think> tag.', undefined, 'Strip the </think> tag.'],
    ['Split at `</think>`.', undefined, 'Split at `</think>`.'],
    ['So:\n```\n</think>\n```', undefined, 'So:\n```\n</think>\n```'],
    ['<th', undefined, '<th'],
  ])('inline reasoning is split from %j', async (text, thinking, answer) => {
    const h = harness([say(text)], { pieceLength });
    expect((await h.ask()).text).toBe(answer);
    expect(h.entries.find(({ type }) => type === 'reply').thinking).toBe(thinking);
  });
});

describe('a model with no tool support', () => {
  const model = { can: { tools: false, thinking: false, vision: false } };
  const answer = (text) => say(JSON.stringify({ name: 'answer', arguments: { text } }));

  test('gets the tools in its prompt, a format, and results as user turns', async () => {
    const made = '{"name": "write_file", "arguments": {"path": "a", "content": "x"}}';
    const h = harness([say(made), answer('Done.')], { model });
    expect(await h.ask('Go.')).toMatchObject({ text: 'Done.', filesChanged: ['a'] });
    const { system, tools, format, messages } = h.requests[1];
    expect([tools, format.anyOf.length]).toEqual([[], 4]);
    expect(system).toContain('write_file(path, content)');
    expect(messages.map(({ role, content }) => [role, content])).toEqual([
      ['user', 'Go.'],
      ['assistant', made],
      ['user', 'Result of write_file:\nWritten.'],
    ]);
  });

  test('streams any answer as plain text', async () => {
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: 'binary' }), async (middle) => {
        const h = harness([answer(`A${middle}z`)], { model });
        expect([(await h.ask()).text, h.shown()]).toEqual([`A${middle}z`, `A${middle}z`]);
      }),
    );
  });

  test('may ignore the format', async () => {
    expect((await harness([say('Plain words.')], { model }).ask()).text).toBe('Plain words.');
  });
});

describe('waiting', () => {
  afterEach(() => vi.useRealTimers());

  test('says when the model is loading, and then reads', async () => {
    const kinds = [];
    const answers = [false, true];
    const model = { loaded: async () => answers.shift() };
    const waiting = new Waiting(({ activity }) => kinds.push(activity.kind), model, { kind: 'reading', tokens: 9 });
    await expect.poll(() => kinds).toEqual(['reading', 'loading-model', 'reading']);
    waiting.end();
  });

  test('takes a silence after text for a call being written', () => {
    vi.useFakeTimers();
    const kinds = [];
    const waiting = new Waiting(({ activity }) => kinds.push(activity.kind), {}, { kind: 'reading', tokens: 9 });
    waiting.heard('answering');
    vi.advanceTimersByTime(600_000);
    waiting.end();
    expect(kinds).toEqual(['reading', 'answering', 'writing-call']);
  });

  test('estimates the read from what is new and the measured speed', () => {
    const pace = new Pace();
    pace.measure({ inputTokens: 1000, outputTokens: 50, readMs: 2000, writeMs: 5000 });
    expect([pace.toRead(1350), pace.tokensPerSecond]).toEqual([{ tokens: 300, expectedMs: 600 }, 10]);
  });
});
