import { describe, expect, test } from 'vitest';
import { bash, done, expectEachExtendsTheLast, harness, read, say, write } from '../support/agent.js';

const hooked = (replies, onRequest, options) => harness(replies, { ...options, extensions: () => [{ onRequest }] });

test('a hook can answer a call in its place', async () => {
  const h = hooked([bash('ls'), done], () => ({ beforeCall: () => 'Not now.' }));
  await h.ask();
  expect([h.commands, h.lastSaid()]).toEqual([[], 'Not now.']);
});

test("an extension's own call passes the permission check, and stays out of the conversation", async () => {
  const outcomes = [];
  const onRequest = (run) => ({
    async onAnswer() {
      for (const command of ['allowed', 'denied']) outcomes.push((await run.call('bash', { command })).outcome);
    },
  });
  const rule = ({ command }) => (command === 'denied' ? { allowed: false, by: 'user', reason: 'No.' } : undefined);
  const h = hooked([done], onRequest, { rule });
  await h.ask();
  expect([outcomes, h.commands]).toEqual([['ok', 'refused'], ['allowed']]);
  expect(JSON.stringify(h.agent.conversation.chatRequest().messages)).not.toContain('allowed');
});

test('advice is appended, and can stop the request', async () => {
  const advice = [{ text: 'Careful.' }, { stuck: 'Enough.' }];
  const h = hooked([bash('ls')], () => ({ afterCalls: () => advice.shift() }));
  expect(await h.ask()).toMatchObject({ status: 'stuck', reason: 'Enough.', steps: 2 });
  expect(h.lastSaid()).toContain('Careful.');
  expectEachExtendsTheLast(h.requests);
});

test('onStop is called when the model fails too', async () => {
  let stops = 0;
  const h = hooked([new Error('broken')], () => ({ onStop: async () => stops++ }));
  expect([(await h.ask()).status, stops]).toEqual(['error', 1]);
});

describe('when the model is sent back', () => {
  const once = () => {
    const advice = [{ text: 'Look again.' }];
    return { onAnswer: () => advice.shift() };
  };

  test.each([
    ['only answers again', [say('As I said.')], 'The plan.'],
    ['only reads', [read('a'), say('As I said.')], 'The plan.'],
    ['runs out of steps', [read('a')], 'The plan.'],
    ['changes a file', [write('a', 'y'), say('Changed.')], 'Changed.'],
  ])('and %s, the answer is right', async (_, replies, text) => {
    const h = hooked([say('The plan.'), ...replies], once, { files: { a: 'x' }, maxSteps: 4 });
    expect((await h.ask()).text).toBe(text);
  });
});
