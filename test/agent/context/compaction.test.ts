import fc from 'fast-check';
import { expect, test } from 'vitest';
import { limitsFor, outputChars } from '../../../src/agent/context/limits.js';
import { bytesOf } from '../../../src/agent/context/token-counter.js';
import { ModelError } from '../../../src/core/model.js';
import { call, done, expectEachExtendsTheLast, expectWellFormed, harness, read, say } from '../../support/agent.js';

const TASK = 'Add a test, and leave lib/ alone.';
const prose = (seed, length) =>
  Array.from({ length: length / 5 }, (_, i) => `w${(seed * 7919 + i * i) % 9973}`)
    .join(' ')
    .slice(0, length);

/** A request of many steps, each with so much narration and so much tool output. */
function longRun(sizes, options) {
  const files = Object.fromEntries(sizes.map(([, output], n) => [`f${n}`, `file ${n}: ${prose(n, output)}`]));
  const steps = sizes.map(([narration], n) => ({ text: prose(n, narration), ...call('read_file', { path: `f${n}` }) }));
  return harness([...(options.first ?? []), ...steps, done], { files, pieceLength: 5000, ...options });
}
const times = (count, size) => Array.from({ length: count }, () => size);
const compactions = (h) => h.entries.filter(({ type }) => type === 'compaction');

test('nothing is rewritten below 85%', async () => {
  const h = longRun(times(25, [0, 4000]), { window: 32768 });
  await h.ask();
  expect(bytesOf(h.requests.at(-1)) / 4 / 32768).toBeGreaterThan(0.77);
  expectEachExtendsTheLast(h.requests);
});

test('the model takes notes before what the request has read is dropped', async () => {
  const h = longRun(times(30, [0, 4000]), { window: 16384 });
  expect((await h.ask(TASK)).status).toBe('done');
  expect([h.summaries.length, compactions(h).length <= 3]).toEqual([compactions(h).length, true]);
  expect(h.requests.at(-1).messages[0].content).toContain('RECAP');
});

test("earlier requests' tool output goes first, with no call to the model", async () => {
  const files = { a: 'word '.repeat(2400) };
  const h = harness(Array.from({ length: 6 }, () => [read('a'), done]).flat(), { files, window: 16384 });
  for (let n = 0; n < 6; n++) await h.ask();
  expect([h.summaries, compactions(h).length]).toEqual([[], 1]);
});

test('a summary is asked for on the cached conversation, and the request stays word for word', async () => {
  const h = longRun(times(12, [3000, 100]), { window: 8192, first: [say('Renamed.')] });
  await h.ask('Rename foo.');
  await h.ask(TASK);
  const after = h.requests.findIndex(({ messages }) => messages[0].content.includes('RECAP'));
  expectEachExtendsTheLast([h.requests[after - 1], h.summaries[0]]);
  expect(h.requests[after].messages[0].content).toMatch(
    /^Add a test, and leave lib\/ alone\.\n\n.*Earlier requests are done/,
  );
  expect(JSON.stringify(h.requests[after])).not.toContain('Rename foo.');
});

test.each([
  ['is empty', {}],
  ['is a call', call('bash', { command: 'ls' })],
  ['is an error', new ModelError('transient', 'busy')],
])("lcode's own record stands in when the summary %s", async (_, summary) => {
  const h = longRun(times(12, [3000, 100]), {
    window: 8192,
    summary,
    first: [call('write_file', { path: 'made', content: '' })],
  });
  expect((await h.ask(TASK)).status).toBe('done');
  expect(h.requests.at(-1).messages[0].content).toMatch(/Files changed: made\nRan /);
  expect(h.commands).toEqual([]);
});

test('whatever the sizes, every request is well formed, fits, and holds the task and the newest result', async () => {
  const sizes = fc.array(fc.tuple(fc.nat(2500), fc.nat(30_000)), { minLength: 5, maxLength: 40 });
  const settings = fc.record({
    window: fc.constantFrom(4096, 8192, 16384),
    bytesPerToken: fc.constantFrom(2.5, 4, 5),
    summary: fc.constantFrom({}, say('RECAP'), say(prose(1, 9000))),
  });
  await fc.assert(
    fc.asyncProperty(sizes, settings, async (steps, options) => {
      const h = longRun(steps, options);
      expect((await h.ask(TASK)).status).toBe('done');
      for (const [n, request] of h.requests.entries()) {
        expectWellFormed(request);
        expect(bytesOf(request) / options.bytesPerToken).toBeLessThan(options.window);
        expect(request.messages[0].content).toContain(TASK);
        if (n) expect(request.messages.at(-1).content).toContain(`file ${n - 1}:`);
      }
      h.summaries.forEach(expectWellFormed);
    }),
    { numRuns: 60 },
  );
});

test("the server's overflow error makes room", async () => {
  const h = longRun([], {
    window: 16384,
    files: { a: prose(1, 9000), b: prose(2, 9000) },
    first: [call('read_file', { path: 'a' }), call('read_file', { path: 'b' }), new ModelError('overflow', 'too long')],
  });
  expect((await h.ask()).status).toBe('done');
  expect(bytesOf(h.requests[3])).toBeLessThan(bytesOf(h.requests[2]) * 0.6);
});

test('a request larger than the window is refused, and does not spoil the next', async () => {
  const h = harness([done], { window: 8192 });
  expect(await h.ask(prose(1, 60_000))).toMatchObject({ status: 'error', reason: expect.stringMatching(/--context/) });
  await h.ask('Hello.');
  expect(h.requests.map(({ messages }) => messages.length)).toEqual([1]);
});

test('a window with no room to work in stops with an explanation, and does not compact in a loop', async () => {
  const h = longRun(times(30, [600, 600]), { window: 4096, summary: say(prose(1, 2000)) });
  expect(await h.ask(prose(2, 9800))).toMatchObject({ status: 'error', reason: expect.stringMatching(/too small/) });
  expect(compactions(h).length).toBeLessThanOrEqual(2);
});

test("on the user's word all is summarised, with their focus", async () => {
  const h = harness([done]);
  await expect(h.agent.compact(undefined, new AbortController().signal)).rejects.toThrow(/nothing to compact/);
  await h.ask('Rename foo.');
  await h.agent.compact('the API', new AbortController().signal);
  await h.ask('Next.');
  expect(h.summaries[0].messages.at(-1).content).toContain('Focus on: the API');
  expect(h.requests[1].messages).toMatchObject([{ content: expect.stringMatching(/RECAP\n\nNext\.$/) }]);
});

test('a count far below the estimate is a warning, and is not believed', async () => {
  const h = harness([{ ...done, inputTokens: 2050 }]);
  await h.ask(prose(1, 36_000));
  expect(h.notices()).toMatch(/read only 2050/);
  expect(h.agent.conversation.tokens()).toBeGreaterThan(9000);
});

test('reserves and output scale with the window', () => {
  expect([4096, 8192, 32768].map((window) => limitsFor(window).compactAt)).toEqual([3072, 6963, 27852]);
  expect([8192, 262144].map((window) => outputChars(window, 1 / 4, 1))).toEqual([6553, 30_000]);
});
