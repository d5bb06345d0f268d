import { expect, test } from 'vitest';
import { done, harness, say } from '../support/agent.js';
import { withAids } from '../support/aids.js';
import { openSession } from '../support/session.js';

const of = (architecture, more) => ({ model_info: { 'general.architecture': architecture }, ...more });
const words = (count) => Array.from({ length: count }, (_, n) => `w${n}`).join(' ');
function* endless() {
  for (let n = 0; ; n++) yield `Case ${n} weighs ${n * n}. `;
}

test.each([
  ['off', of('qwen35'), false],
  ['High', of('qwen35'), true],
  ['high', of('qwen35', { modelfile: 'RENDERER qwen3.8' }), 'high'],
  ['low', of('other', { thinking: { values: ['low'] } }), 'low'],
  [false, of('gptoss'), 'low'],
])('the effort %s is sent as the model takes it (%#)', async (think, shown, sent) => {
  const { session, requests } = await openSession({ shown, settings: { think } });
  await session.send('Hi.');
  expect(requests[0].think).toBe(sent);
});

test('reasoning past the budget is closed and kept, and switched off only if that does not help', async () => {
  const h = withAids([() => ({ thinking: endless() }), () => ({ thinking: endless() }), done]);
  await h.ask();
  expect(h.requests.map(({ think }) => think)).toEqual([true, true, false]);
  const kept = h.requests[2].messages.flatMap(({ thinking }) => thinking ?? []);
  expect(kept.map((text) => [Math.round(text.length / 1024), text.endsWith('act on this now.')])).toEqual([
    [4, true],
    [1, true],
  ]);
});

test('a skip has the model answer now, with its reasoning so far', async () => {
  function* thinking() {
    yield 'It is 4.';
    h.agent.skip();
    yield* endless();
  }
  const h = harness([{ thinking: thinking() }, say('4')]);
  expect(await h.ask()).toMatchObject({ status: 'done', text: '4' });
  expect(h.requests[1].messages[1].thinking).toMatch(/^It is 4\.\s+I have thought enough/);
});

test('where the template drops old reasoning, the server reads the rest again while the user reads', async () => {
  const replies = [{ thinking: 'Hm.', text: words(300) }];
  const { session, server, requests, events } = await openSession({ shown: of('qwen35'), replies });
  await session.send('Hi.');
  session.warmUp();
  await session.send('More.');
  expect(server.warmUps.map(({ messages }) => messages.slice(0, -1))).toEqual([requests[1].messages.slice(0, -1)]);
  expect(requests[1].messages[2].thinking).toBeUndefined();
  expect(events.filter(({ activity }) => activity?.lost)).toEqual([]);
});

test('a window that is nearly full is compacted while the user is idle, and the screen says why it is read again', async () => {
  const h = harness([say('word '.repeat(1300)), say('word '.repeat(1150)), done], { window: 4096, pieceLength: 999 });
  await h.ask();
  await h.ask();
  h.model.window = 4400;
  h.agent.useIdleTime();
  await expect.poll(() => h.entries.at(-1).type).toBe('compaction');
  await h.ask();
  expect(h.events.flatMap(({ activity }) => activity?.lost ?? [])).toEqual(['the conversation was compacted']);
});

test.each([
  ['in words', { text: 'a', error: 'prediction aborted, token repeat limit reached' }],
  ['in silence', { text: Array(31).fill('a '), unfinished: true }],
])("Ollama's stop for a repeated token, %s, gets a changed request", async (_, stopped) => {
  const { session, requests } = await openSession({ replies: [stopped, done] });
  await session.send('Hi.');
  expect(requests[1].messages.at(-1).content).toContain('kept repeating');
});

test('a server with no grammars is asked without one', async () => {
  const reply = ({ format }) => (format ? { status: 501, error: 'structured output is unavailable' } : done);
  const { session, requests } = await openSession({ replies: [say(''), reply] });
  expect(await session.send('Hi.')).toMatchObject({ status: 'done' });
  expect(requests.map(({ format }) => Boolean(format))).toEqual([false, true, false]);
});

test("a provider's signed reasoning is not sent once what came before it has changed", async () => {
  const h = harness([done]);
  await h.ask();
  const { conversation } = h.agent;
  conversation.record({ type: 'reply', text: 'a', calls: [], providerState: 'signed' });
  const states = () => conversation.chatRequest().messages.flatMap(({ providerState }) => providerState ?? []);
  expect(states()).toEqual(['signed']);
  conversation.record({ type: 'compaction', pruneBefore: 0, tokensBefore: 0, tokensAfter: 0 });
  expect(states()).toEqual([]);
});
